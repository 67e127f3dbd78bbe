"""Reading the daily totals over spans of days."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from governance.drift import permissions
from governance.drift.models import Day
from governance.drift.statistics.agreement import Agreement
from governance.drift.statistics.reward import composite
from memory.workspaces.actors import Actor

WEEK = 7
MONTH = 30


def ago(days: int) -> date:
    return timezone.now().date() - timedelta(days=days)


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


@dataclass(frozen=True)
class Totals:
    days: list[Day]

    def last(self, count: int, until: date | None = None) -> "Totals":
        """So many days, of which the last is ``until`` or else today."""
        end = until or ago(0)
        start = end - timedelta(days=count)
        return Totals([day for day in self.days if start < day.date <= end])

    def sum(self, field: str) -> int:
        return sum(getattr(day, field) for day in self.days)

    def counts(self, field: str) -> Counter[str]:
        counted: Counter[str] = Counter()
        for day in self.days:
            counted.update(getattr(day, field))
        return counted

    def agreement(self, field: str) -> Agreement:
        return Agreement.pooled(filter(None, (getattr(day, field) for day in self.days)))

    def reward(self, weights: Mapping[str, float]) -> float | None:
        """The mean composite reward. It is linear, so that of a sum is the sum of the rewards."""
        total, runs = 0.0, 0
        for count, sums in (each for day in self.days for each in day.scores):
            if (reward := composite(sums, weights)) is not None:
                total, runs = total + reward, runs + count
        return ratio(total, runs)

    def score(self, *sources: str) -> float | None:
        return self.reward(defaultdict(float, dict.fromkeys(sources, 1)))


def days_of(actor: Actor) -> QuerySet[Day]:
    permissions.require_overview(actor)
    return Day.objects.filter(agent__workspace=actor.workspace).order_by("date")


def recent(actor: Actor, count: int) -> QuerySet[Day]:
    """Without their largest column, which is fetched only where it is asked for."""
    return days_of(actor).filter(date__gt=ago(count)).defer("used")


def by_agent(days: Iterable[Day]) -> dict[str, Totals]:
    found: dict[str, Totals] = defaultdict(lambda: Totals([]))
    for day in days:
        found[day.agent_id].days.append(day)
    return found
