"""How well people are watching. Drills count in the catch rate and nowhere else."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from statistics import median

from django.db.models import Min, QuerySet
from django.utils import timezone

from governance.drift import permissions
from governance.drift.statistics.agreement import Agreement
from governance.drift.totals import Totals, ago, ratio
from governance.proposals.models import (
    Decision,
    Drill,
    Proposal,
    SecondReview,
    Status,
    Verdict,
    Waiver,
)
from memory.workspaces.actors import Actor

RATERS = {
    "between_people": "Two reviewers, on runs",
    "judge_and_people": "The judge and people, on runs",
    "second_reviews": "Two reviewers, on proposals",
}


@dataclass(frozen=True)
class Reviewing:
    """What reviewers did in a span of days."""

    decisions: int
    approvals: int
    #: From a revision's arrival to a decision on it.
    median_hours: float | None
    waivers: int
    drills: int
    caught: int

    @property
    def approval_rate(self) -> float | None:
        return ratio(self.approvals, self.decisions)

    @property
    def catch_rate(self) -> float | None:
        return ratio(self.caught, self.drills)


def real_proposals(actor: Actor) -> QuerySet[Proposal]:
    permissions.require_overview(actor)
    return actor.workspace.proposals.filter(is_drill=False)


def waiting(actor: Actor) -> QuerySet[Proposal]:
    return real_proposals(actor).filter(status=Status.PENDING)


def longest_wait(actor: Actor) -> timedelta:
    now = timezone.now()
    oldest: datetime = waiting(actor).aggregate(since=Min("status_since"))["since"] or now
    return now - oldest


def span(days: int, until: date | None = None) -> tuple[datetime, datetime]:
    """The first and last moment of so many days, which end with ``until`` or else today."""
    last = until or ago(0)
    first = last - timedelta(days=days - 1)
    return datetime.combine(first, time.min, UTC), datetime.combine(last, time.max, UTC)


def reviewing(actor: Actor, days: int, until: date | None = None) -> Reviewing:
    within = span(days, until)
    real = {"proposal__in": real_proposals(actor), "created_at__range": within}
    decisions = list(
        Decision.objects.filter(**real).values_list("verdict", "created_at", "revision__created_at")
    )
    hours = [(decided - asked) / timedelta(hours=1) for _, decided, asked in decisions]
    drills = Drill.objects.filter(proposal__workspace=actor.workspace, decided_at__range=within)
    caught = list(drills.exclude(caught=None).values_list("caught", flat=True))
    return Reviewing(
        decisions=len(decisions),
        approvals=sum(verdict == Verdict.APPROVE for verdict, _, _ in decisions),
        median_hours=median(hours) if hours else None,
        waivers=Waiver.objects.filter(**real).count(),
        drills=len(caught),
        caught=caught.count(True),
    )


def agreements(
    actor: Actor, totals: Totals, days: int, until: date | None = None
) -> dict[str, Agreement]:
    """For each of RATERS."""
    seconds = SecondReview.objects.filter(
        proposal__in=real_proposals(actor), decided_at__range=span(days, until)
    )
    answers = seconds.exclude(agrees=None).only("was_approved", "agrees")
    return {
        "between_people": totals.last(days, until).agreement("between_people"),
        "judge_and_people": totals.last(days, until).agreement("judge_and_people"),
        "second_reviews": Agreement.of((each.was_approved, each.would_approve) for each in answers),
    }
