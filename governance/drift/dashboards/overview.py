"""Every agent at a glance, the worst first."""

from collections import defaultdict
from dataclasses import dataclass

from governance.drift import distances, rewards, totals
from governance.drift.alarms import selectors as alarms
from governance.drift.dashboards.charts import dates_of, sparkline
from governance.drift.models import Alarm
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

    @property
    def open_alarms(self) -> list[Alarm]:
        return [each for each in self.alarms if each.state == "open"]

    @property
    def is_learning(self) -> bool:
        return self.month.sum("outcomes") > 0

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
    days, documents = totals.recent(actor, MONTH), distances.watched(actor)
    if only:
        days, documents = days.filter(agent=only), documents.filter(agents=only)
    months = totals.by_agent(days)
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
        AgentStatus(a, ringing[a.id], drifts[a.id], months[a.id], weights[a.id]) for a in agents
    )
    return sorted(found, key=lambda each: each.badness, reverse=True)
