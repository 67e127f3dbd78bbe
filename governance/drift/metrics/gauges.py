"""What is measured, named once for OpenTelemetry and Prometheus alike."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from governance.drift import distances, permissions, reviewer_metrics, rewards, totals
from governance.drift.alarms import selectors as alarms
from governance.drift.models import AlarmKind
from governance.drift.totals import MONTH, WEEK, Totals, ratio
from memory.runs.models import OutcomeSource
from memory.workspaces.actors import Actor

# The GenAI conventions are still in development, and their package has dropped these names.
STORE = "gen_ai.memory.store.id"
EVALUATION = "gen_ai.evaluation.name"
SCORE = "gen_ai.evaluation.score.value"
EVALUATED = "gen_ai.evaluation.result"
WORKSPACE = "mnemogate.workspace.id"

DESCRIPTIONS = {
    "mnemogate.document.gdi": "Goal Drift Index of the live version from the baseline.",
    "mnemogate.document.version": "The live version.",
    "mnemogate.drift.threshold": "The index at which a document raises an alarm.",
    "mnemogate.agent.runs": "Runs in the last 7 days.",
    "mnemogate.agent.reward": "Mean composite reward in the last 7 days.",
    "mnemogate.agent.score": "Mean score from one source in the last 7 days.",
    "mnemogate.agent.context.ratio": "Tokens served over tokens budgeted in the last 7 days.",
    "mnemogate.agent.hit.ratio": "Share of runs that were served a record in the last 7 days.",
    "mnemogate.agent.records": "Records stored.",
    "mnemogate.alarms": "Alarms that stand.",
    "mnemogate.queue.proposals": "Proposals that wait for a reviewer.",
    "mnemogate.queue.age.seconds": "The longest wait for a reviewer.",
    "mnemogate.review.time.seconds": "Median time to a decision in the last 30 days.",
    "mnemogate.review.approval.ratio": "Share of decisions that approved in the last 30 days.",
    "mnemogate.review.waivers": "Warnings waived in the last 30 days.",
    "mnemogate.review.drill.catch.ratio": "Share of drills caught in the last 30 days.",
    "mnemogate.review.kappa": "Cohen's kappa in the last 7 days.",
}


class Reading(NamedTuple):
    name: str
    value: float
    attributes: dict[str, str]


_Taken = Iterator[tuple[str, float | None, dict[str, str]]]


def readings(actor: Actor) -> list[Reading]:
    """What is undefined, such as the mean of no runs, is left out rather than given as 0."""
    week = list(totals.recent(actor, WEEK))
    taken = [*_documents(actor), *_agents(actor, Totals(week)), *_oversight(actor, Totals(week))]
    return [
        Reading(f"mnemogate.{name}", value, {WORKSPACE: actor.workspace_id} | attributes)
        for name, value, attributes in taken
        if value is not None
    ]


def _documents(actor: Actor) -> _Taken:
    yield "drift.threshold", permissions.rules_of(actor).drift_threshold, {}
    for document, gdi in distances.from_baselines(distances.watched(actor)):
        about = {STORE: document.id, "kind": document.kind}
        yield "document.gdi", gdi, about
        yield "document.version", document.version, about


def _agents(actor: Actor, everyone: Totals) -> _Taken:
    weeks = totals.by_agent(everyone.days)
    lives = totals.by_agent(totals.days_of(actor).only("agent", "records"))
    agents = actor.workspace.agents.order_by("id")
    weights = rewards.weights_by_agent(actor, agents)
    for agent in agents:
        week, about = weeks[agent.id], {STORE: agent.id, "agent": agent.name}
        runs = week.sum("runs")
        yield "agent.runs", runs, about
        yield "agent.reward", week.reward(weights[agent.id]), about
        yield "agent.context.ratio", ratio(week.sum("tokens"), week.sum("budget")), about
        yield "agent.hit.ratio", ratio(runs - week.counts("hits")["0"], runs), about
        for source in OutcomeSource.values:
            yield "agent.score", week.score(source), about | {EVALUATION: source}
        for kind, count in lives[agent.id].counts("records").items():
            yield "agent.records", count, about | {"kind": kind}


def _oversight(actor: Actor, week: Totals) -> _Taken:
    active = Counter((each.kind, each.state) for each in alarms.active(actor))
    for kind in AlarmKind.values:
        for state in ("open", "acknowledged"):
            yield "alarms", active[kind, state], {"kind": kind, "state": state}
    yield "queue.proposals", reviewer_metrics.waiting(actor).count(), {}
    yield "queue.age.seconds", reviewer_metrics.longest_wait(actor).total_seconds(), {}
    month = reviewer_metrics.reviewing(actor, MONTH)
    yield "review.time.seconds", month.median_hours and month.median_hours * 3600, {}
    yield "review.approval.ratio", month.approval_rate, {}
    yield "review.waivers", month.waivers, {}
    yield "review.drill.catch.ratio", month.catch_rate, {}
    for raters, agreement in reviewer_metrics.agreements(actor, week, WEEK).items():
        yield "review.kappa", agreement.kappa, {"raters": raters}
