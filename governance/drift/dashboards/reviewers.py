"""Oversight over time, by the week."""

from datetime import date, timedelta

from django.db.models import Q
from django.utils import timezone

from governance.drift import permissions, reviewer_metrics, totals
from governance.drift.dashboards.charts import Chart, Series, Tile, dates_of, written
from governance.drift.totals import WEEK, Totals
from governance.proposals.models import Status
from memory.workspaces.actors import Actor

FEWEST_WEEKS = 4
_DECIDED = [Status.APPLIED, Status.REJECTED, Status.EXPIRED]


def tiles(actor: Actor, days: int) -> list[Tile]:
    done, waiting = reviewer_metrics.reviewing(actor, days), reviewer_metrics.waiting(actor).count()
    longest = reviewer_metrics.longest_wait(actor) / timedelta(hours=1) if waiting else None
    shown = [
        Tile("Longest wait now", written(longest, "hours"), f"{waiting:,} waiting"),
        Tile("Time to decide", written(done.median_hours, "hours"), "median"),
        Tile(
            "Approved",
            written(done.approval_rate, "percent"),
            f"{done.approvals:,} of {done.decisions:,} decisions",
        ),
        Tile("Warnings waived", written(done.waivers, "count")),
    ]
    if done.drills:
        note = (
            f"{done.caught:,} of {done.drills:,}. They are harmful on purpose, to see that "
            "reviewers still read, and count in no other figure."
        )
        shown.append(Tile("Planted proposals caught", written(done.catch_rate, "percent"), note))
    return shown


def charts(actor: Actor, days: int) -> list[Chart]:
    ends = [totals.ago(WEEK * back) for back in reversed(range(max(FEWEST_WEEKS, days // WEEK)))]
    weeks = [reviewer_metrics.reviewing(actor, WEEK, end) for end in ends]
    scored = Totals(list(totals.recent(actor, WEEK * len(ends))))
    agreed = [reviewer_metrics.agreements(actor, scored, WEEK, end) for end in ends]
    lowest = permissions.rules_of(actor).lowest_kappa
    has_decisions = any(week.decisions for week in weeks)
    return [
        Chart(
            "kappa",
            "Agreement beyond chance",
            "1 is full agreement, 0 what chance gives (Cohen's kappa). With few pairs it jumps.",
            "kappa",
            "Week to",
            ends,
            [
                Series(label, [week[key].kappa for week in agreed])
                for key, label in reviewer_metrics.RATERS.items()
            ],
            threshold=lowest if lowest > -1 else None,
        ),
        _queue_age(actor, dates_of(days)),
        Chart(
            "time",
            "Time to decide",
            "From a revision's arrival to a decision on it.",
            "hours",
            "Week to",
            ends,
            [Series("Median", [week.median_hours for week in weeks], "bars")],
        ),
        Chart(
            "rates",
            "Approvals and planted proposals",
            "Approving nearly all while missing planted proposals looks like rubber-stamping.",
            "percent",
            "Week to",
            ends,
            [
                Series("Decisions that approved", [week.approval_rate for week in weeks]),
                Series("Planted proposals caught", [week.catch_rate for week in weeks]),
            ],
        ),
        Chart(
            "waivers",
            "Decisions and waivers",
            "A warning that is always waived is either noise or being ignored.",
            "count",
            "Week to",
            ends,
            [
                Series("Decisions", [week.decisions for week in weeks]),
                Series("Warnings waived", [week.waivers for week in weeks]),
            ]
            if has_decisions
            else [],
        ),
    ]


def _queue_age(actor: Actor, dates: list[date]) -> Chart:
    now, (start, _) = timezone.now(), reviewer_metrics.span(len(dates))
    waited = reviewer_metrics.real_proposals(actor).filter(
        Q(status=Status.PENDING) | Q(status__in=_DECIDED, status_since__gte=start)
    )
    ages: dict[date, float] = {}
    for status, began, since in waited.values_list("status", "current__created_at", "status_since"):
        ended = now if status == Status.PENDING else since
        day = max(began, start).date()
        while day <= ended.date():
            age = (min(ended, reviewer_metrics.span(1, day)[1]) - began) / timedelta(days=1)
            ages[day] = max(age, ages.get(day, 0))
            day += timedelta(days=1)
    return Chart(
        "queue-age",
        "Longest wait",
        "The longest that any proposal had been waiting on that day.",
        "days",
        "Day",
        dates,
        [Series("Longest wait", [ages.get(day, 0) for day in dates], "bars")] if ages else [],
    )
