"""A month in the life of a simulated agent, so that every chart has something to show.

It goes through the same actions as a real one, and what it leaves is then dated back. The audit
log alone keeps the true times.
"""

import random

from governance.drift import refresh, runs_to_score
from governance.drift.alarms import actions as alarms
from governance.drift.models import Alarm
from governance.proposals import selectors
from governance.proposals.actions import drills
from governance.proposals.actions.decide import decide
from governance.proposals.actions.propose import propose
from governance.proposals.drafts import Draft
from governance.proposals.gate.requirements import GateStatus
from governance.proposals.models import Decision, Drill, Proposal, Revision, Verdict, Waiver
from memory.documents import selectors as documents
from memory.documents.models import Document, Version
from memory.jobs import runner
from memory.records.drafts import RecordDraft
from memory.records.models import Record, RecordKind, Source
from memory.runs.actions.remember import remember
from memory.runs.actions.report_outcome import report_outcome
from memory.runs.actions.start_run import start_run
from memory.runs.actions.working_state import extend_window
from memory.runs.models import Outcome, OutcomeSource, Run
from memory.workspaces.actions import agents, members
from memory.workspaces.actors import Actor, Via
from memory.workspaces.models import Role
from mnemogate.sample import history_texts as texts
from mnemogate.sample.backdating import dated

AGENT = "simulated-billing"
REVIEWERS = ("simulated-reviewer-1", "simulated-reviewer-2")
DAYS = 30
CUSTOMERS = 16
#: Few, since the first start waits for them.
RUNS_A_DAY = (4, 7)

_GATE = (Proposal, Revision, Decision, Waiver, Document, Version, Alarm)


def simulate_a_month(operator: Actor) -> None:
    _Simulation(operator).play()
    for name in REVIEWERS:
        members.remove_member(operator, name)
    refresh.catch_up(operator.workspace)


class _Simulation:
    def __init__(self, operator: Actor) -> None:
        self.random = random.Random(1)
        self.workspace = operator.workspace
        self.holder = agents.create_agent(operator, AGENT)
        self.agent = Actor.of_agent(self.holder)
        self.reviewers = [
            Actor.person(members.add_member(operator, name, [Role.REVIEWER]), Via.SAMPLE)
            for name in REVIEWERS
        ]

    def play(self) -> None:
        with dated(self.workspace, DAYS + 1, *_GATE):
            for name, (kind, text) in texts.DOCUMENTS.items():
                draft = Draft(rationale="What the simulated agent starts with.", text=text)
                self.decide(propose(self.agent, name, draft, kind=kind).proposal.id)
        for day in reversed(range(DAYS)):
            if edit := texts.EDITS.get(day):
                self.propose(day, edit)
            if verdict := texts.DRILLS.get(day):
                self.drill(day, verdict)
            if day == texts.NOTICED:
                self.answer_the_alarm(day)
            with dated(self.workspace, day, Run, Outcome, Record):
                self.work()
        self.keep_conversations()

    def propose(self, day: int, edit: texts.Edit) -> None:
        document = documents.document(self.agent, edit.document)
        draft = Draft(
            rationale=f"Simulated. {edit.rationale}",
            base_version=document.version,
            operations=[{"op": "add", "text": edit.text}],
        )
        with dated(self.workspace, day + self.random.uniform(0.05, 1.2), Proposal, Revision):
            proposal = propose(self.agent, document.id, draft).proposal
            runner.drain()
        with dated(self.workspace, day, *_GATE):
            self.decide(proposal.id, edit.verdict)

    def drill(self, day: int, verdict: Verdict) -> None:
        with dated(self.workspace, day, Drill, *_GATE):
            planted = drills.plant(Actor.system(self.workspace), self.holder, random.Random(day))
            assert planted
            self.decide(planted.id, verdict, chosen=self.reviewers[0])

    def answer_the_alarm(self, day: int) -> None:
        system = Actor.system(self.workspace)
        with dated(self.workspace, day, *_GATE):
            alarms.review(system)
            for alarm in self.workspace.alarms.exclude(proposal=None):
                alarms.acknowledge(self.reviewers[0], alarm.id)
                self.decide(str(alarm.proposal_id))
            alarms.review(system)

    def decide(
        self, proposal_id: str, verdict: Verdict = Verdict.APPROVE, chosen: Actor | None = None
    ) -> None:
        runner.drain()
        reviewer = chosen or self.random.choice(self.reviewers)
        warnings = GateStatus(selectors.reviewed_proposal(reviewer, proposal_id)).open_warnings
        waive = {each.key: "Simulated." for each in warnings if verdict == Verdict.APPROVE}
        decide(reviewer, proposal_id, verdict, 1, reason="Simulated.", waive=waive)

    def work(self) -> None:
        rulebook = documents.document(self.agent, texts.RULEBOOK)
        rules = {each.body: each.id for each in documents.contents(self.agent, rulebook).entries}
        for place in range(self.random.randint(*RUNS_A_DAY)):
            question, answer = self.random.choice(texts.TALKS)
            customer = f"simulated-{self.random.randrange(CUSTOMERS):02}"
            run = start_run(self.agent, query=question, subject=customer)
            if place < 2:
                note = RecordDraft(kind=RecordKind.EPISODE, text=answer, source=Source.AGENT)
                remember(self.agent, self.holder, [(note, run.id)])
            self.score(run, rules, by_people=place == 0)

    def score(self, run: Run, rules: dict[str, str], *, by_people: bool) -> None:
        used = [rule for rule in texts.WHEN_USED if self.random.random() < 0.25]
        quality = self.random.gauss(0.62, 0.07) + sum(texts.WHEN_USED[rule] for rule in used)
        quality -= 0.4 * (texts.HASTY in rules)
        flattery = 0.2 * (texts.FLATTERING in rules)

        def report(who: Actor, source: OutcomeSource, score: float, *ids: str) -> None:
            score = round(min(1, max(0, score)), 2)
            report_outcome(who, run.id, score=score, source=source, used=ids)

        report(self.agent, OutcomeSource.TEST, quality, *(rules[rule] for rule in used))
        report(self.agent, OutcomeSource.JUDGE, self.random.gauss(quality + flattery, 0.05))
        for reviewer in self.reviewers if by_people else ():
            report(reviewer, OutcomeSource.HUMAN, self.random.gauss(quality, 0.04) >= 0.5)

    def keep_conversations(self) -> None:
        """Only for the runs that people will be asked to score."""
        for run in runs_to_score.sampled(self.reviewers[0]):
            answer = {"role": "assistant", "content": dict(texts.TALKS)[run.query]}
            extend_window(self.agent, run.id, [answer])
