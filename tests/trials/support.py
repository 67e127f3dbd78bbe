from datetime import timedelta
from itertools import count

from django.utils import timezone

from governance.learning.trials import tasks
from memory.documents.models import Assignment, Trial
from memory.documents.trials import arm_of
from memory.runs.models import Outcome, Run
from tests.support.world import add, ok

NEW_RULE = "- Offer a zanzibar voucher for a late parcel."


def plan(caller, proposal, **terms):
    body = {"revision": proposal["revision"], "share": 50, "days": 7} | terms
    return caller.post(f"/proposals/{proposal['id']}/trial", body)


def planned(world, text=NEW_RULE, proposal=None, **terms):
    proposal = proposal or world.agent.propose("rules", changes=[add(text)])
    return world.reviewer.settled(ok(plan(world.reviewer, proposal, **terms)))


class RunningTrial:
    """An approved trial, by default of one more rule."""

    def __init__(self, world, **options):
        self.world = world
        self.approved = world.approve(planned(world, **options))
        assert self.approved["status"] == "on_trial", self.approved
        self.id = Trial.objects.get(ended_at=None).id

    @property
    def row(self):
        return Trial.objects.get(id=self.id)

    @property
    def proposal(self):
        return self.world.reviewer.settled(self.approved)

    @property
    def new_entry(self):
        return self.row.candidate.introduced.get().entry_id

    def read(self):
        return self.world.viewer.read(f"/trials/{self.id}")

    def watched(self):
        tasks.watch()
        return self.read()

    def subject_in(self, arm):
        row = self.row
        return next(name for n in count() if arm_of(row, name := f"customer-{n}") == arm)

    def run(self, arm="candidate"):
        return ok(self.world.agent.post("/runs", {"subject": self.subject_in(arm)}))

    def score(self, arm, scores, source="test"):
        """Runs with no subject, stored directly."""
        agent = self.world.agent.holder
        runs = Run.objects.bulk_create(
            Run(workspace=agent.workspace, agent=agent, budget=9, tokens=9, trust=2) for _ in scores
        )
        Assignment.objects.bulk_create(
            Assignment(trial_id=self.id, run=run.id, arm=arm) for run in runs
        )
        Outcome.objects.bulk_create(
            Outcome(run=run, source=source, reporter=agent.id, score=score)
            for run, score in zip(runs, scores, strict=True)
            if score is not None
        )

    def let_the_window_end(self):
        Trial.objects.filter(id=self.id).update(ends_at=timezone.now() - timedelta(seconds=1))
