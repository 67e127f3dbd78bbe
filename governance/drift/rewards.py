"""The composite reward of runs, under the weights that people have approved."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from governance.drift.statistics.effects import Codes, Sample
from governance.drift.statistics.reward import composite
from memory.documents import selectors as documents
from memory.documents.models import Document
from memory.documents.snapshots import UNNUMBERED
from memory.formats.settings import Reward
from memory.runs.models import Outcome, ServedVersion
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent


@dataclass
class Reports:
    """All that has been said of one run."""

    agent: str
    subject: str | None
    #: By source, then by reporter.
    scores: dict[str, dict[str, float]] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)

    @property
    def means(self) -> dict[str, float]:
        return {source: fmean(each.values()) for source, each in sorted(self.scores.items())}


@dataclass(frozen=True)
class ScoredRun:
    id: str
    agent: str
    subject: str | None
    reward: float
    used: set[str]


def weights_by_agent(actor: Actor, agents: Iterable[Agent]) -> dict[str, dict[str, float]]:
    """Agents that follow the same settings have the same weights, so those are read once."""
    listed, followed = list(agents), defaultdict(list)
    settings = actor.workspace.documents.filter(name=Reward.document, agents__in=listed)
    for agent_id, document in settings.order_by("id").values_list("agents", "id"):
        followed[agent_id].append(document)
    read: dict[tuple[str, ...], Reward] = {(): Reward()}
    for agent in listed:
        if (key := tuple(followed[agent.id])) not in read:
            read[key] = documents.setting(actor, agent, Reward) or Reward()
    return {agent.id: read[tuple(followed[agent.id])].model_dump() for agent in listed}


def reports_on(runs: Iterable[str]) -> dict[str, Reports]:
    """By run. ``runs`` is ids, or a query for them. Restricted data is not analysed."""
    found: dict[str, Reports] = {}
    rows = Outcome.objects.filter(run__in=runs, run__restricted=False).values_list(
        "run", "run__agent", "run__subject", "source", "reporter", "score", "used"
    )
    for run, agent, subject, source, reporter, score, used in rows:
        reports = found.get(run) or found.setdefault(run, Reports(agent, subject))
        reports.scores.setdefault(source, {})[reporter] = score
        reports.used.update(used)
    return found


def scored_runs(actor: Actor, runs: Iterable[str]) -> dict[str, ScoredRun]:
    """The composite reward of each run of the actor's workspace that has one, by id."""
    reports = reports_on(runs)
    agents = actor.workspace.agents.filter(id__in={each.agent for each in reports.values()})
    weights = weights_by_agent(actor, agents)
    return {
        run: ScoredRun(run, each.agent, each.subject, reward, each.used)
        for run, each in reports.items()
        if each.agent in weights
        and (reward := composite(each.means, weights[each.agent])) is not None
    }


def scored_servings(document: Document) -> QuerySet[ServedVersion]:
    """The times that it was served to a run that has an outcome, oldest first."""
    has_outcome = Exists(Outcome.objects.filter(run=OuterRef("run")))
    # A trial's candidate was no version of it.
    numbered = document.servings.exclude(version=UNNUMBERED)
    return numbered.filter(has_outcome).order_by("version", "id")


def as_sample(runs: Sequence[ScoredRun]) -> Sample:
    return Sample(
        np.array([run.reward for run in runs], dtype=np.float64),
        _numbered(run.subject or run.id for run in runs),
        _numbered(run.agent for run in runs),
    )


def _numbered(labels: Iterable[Hashable]) -> Codes:
    numbers: dict[Hashable, int] = defaultdict(lambda: len(numbers))
    return np.array([numbers[label] for label in labels], dtype=np.intp)
