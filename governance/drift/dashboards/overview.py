"""Every agent at a glance, the worst first."""

from collections import defaultdict
from dataclasses import dataclass

from governance.drift import distances, rewards, totals
from governance.drift.alarms import selectors as alarms
from governance.drift.dashboards.charts import dates_of, sparkline
from governance.drift.models import Alarm, Day
from governance.drift.totals import MONTH, WEEK, Totals
from memory.documents.models import Document
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent


@dataclass(frozen=True)
class AgentStatus:
    agent: Agent
    alarms: list[Alarm]
    #: Its documents with their index from the baseline, the furthest first.
    drifts: list[tuple[Document, float]]
    month: Totals
    weights: dict[str, float]
    #: Whether any outcome was ever reported. None if the reader may not know.
    has_outcomes: bool | None

    @property
    def open_alarms(self) -> list[Alarm]:
        return [each for each in self.alarms if each.state == "open"]

    @property
    def is_learning(self) -> bool:
        return self.month.sum("outcomes") > 0

    @property
    def changed(self) -> int:
        """How many of its documents differ from their signed-off versions."""
        return sum(gdi > 0 for _, gdi in self.drifts)

    @property
    def self_reported(self) -> float | None:
        """The percentage of its outcomes that it sent with its own key."""
        return totals.ratio(100 * self.month.sum("self_reported"), self.month.sum("outcomes"))

    @property
    def runs(self) -> int:
        return self.month.last(WEEK).sum("runs")

    @property
    def reward(self) -> float | None:
        return self.month.last(WEEK).reward(self.weights)

    @property
    def change(self) -> float | None:
        now, before = self.reward, self.month.last(WEEK, totals.ago(WEEK)).reward(self.weights)
        return None if now is None or before is None else round(now - before, 2)

    @property
    def trend(self) -> str:
        return sparkline(self.month.last(1, day).reward(self.weights) for day in dates_of(MONTH))

    @property
    def badness(self) -> tuple[float, ...]:
        gravest = min((each.rank for each in self.open_alarms or self.alarms), default=0)
        furthest = max((gdi for _, gdi in self.drifts), default=0)
        fall = max(0, -(self.change or 0))
        return bool(self.open_alarms), bool(self.alarms), -gravest, fall + furthest


def statuses(actor: Actor, only: Agent | None = None) -> list[AgentStatus]:
    """A reviewer of certain documents gets those and their alarms, and no figures of runs."""
    may_count, documents = actor.sees_everything, distances.watched(actor)
    days = totals.days_of(actor) if may_count else Day.objects.none()
    if only:
        days, documents = days.filter(agent=only), documents.filter(agents=only)
    months = totals.by_agent(days.filter(date__gt=totals.ago(MONTH)).defer("used"))
    scored = set(days.filter(outcomes__gt=0).order_by().values_list("agent", flat=True).distinct())
    readers: dict[str | None, list[str]] = defaultdict(list)
    for document_id, agent_id in documents.values_list("id", "agents"):
        readers[document_id].append(agent_id)
    drifts = defaultdict(list)
    for document, gdi in sorted(distances.from_baselines(documents), key=lambda pair: -pair[1]):
        for agent_id in readers[document.id]:
            drifts[agent_id].append((document, gdi))
    ringing = defaultdict(list)
    for alarm in sorted(alarms.active(actor), key=lambda each: each.rank):
        for concerned in {alarm.agent_id, *readers[alarm.document_id]}:
            ringing[concerned].append(alarm)
    agents = [only] if only else list(actor.workspace.agents.order_by("name"))
    weights = rewards.weights_by_agent(actor, agents)
    found = (
        AgentStatus(
            each,
            ringing[each.id],
            drifts[each.id],
            months[each.id],
            weights[each.id],
            each.id in scored if may_count else None,
        )
        for each in agents
    )
    return sorted(found, key=lambda each: each.badness, reverse=True)
