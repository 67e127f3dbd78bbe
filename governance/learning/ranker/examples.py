"""An agent's runs as examples to learn from, and fitted weights as a setting."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import islice

import numpy as np
from django.db.models import Max

from governance.drift.rewards import scored_runs
from governance.drift.statistics.effects import Values
from governance.learning.ranker.statistics import Example
from memory.formats.entries import Kind
from memory.formats.settings import Ranker
from memory.records import usefulness
from memory.runs.models import Outcome, ServedRecord
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent

PARTS = tuple(name for name in Ranker.model_fields if name != "half_life_days")
#: The latest so many scored runs are read, which bounds the cost.
MOST_RUNS = 2_000
#: The most that the setting takes.
MOST_WEIGHT = 10


def weights_in(ranker: Ranker) -> Values:
    return np.array([getattr(ranker, part) for part in PARTS], dtype=np.float64)


def examples_of(actor: Actor, agent: Agent, in_force: Ranker) -> list[Example]:
    """Oldest first. A run keeps its parts already weighted, so only runs under these weights do."""
    scored = agent.runs.filter(restricted=False).exclude(outcomes=None).order_by("-created_at")
    runs = list(scored.values_list("id", "subject", "created_at")[:MOST_RUNS])[::-1]
    ids = [run for run, _, _ in runs]
    rewards, since = scored_runs(actor, ids), _last_change(actor, agent)
    served: dict[str, dict[str, dict[str, float]]] = defaultdict(dict)
    rows = ServedRecord.objects.filter(run__in=ids, record__restricted=False)
    for run, record, parts in rows.values_list("run", "record", "explanation"):
        served[run][record] = parts
    reports = defaultdict(list)
    outcomes = Outcome.objects.filter(run__in=ids)
    for run, at, score, used in outcomes.values_list("run", "reported_at", "score", "used"):
        reports[run].append((at, usefulness.Report(score, used)))

    def usefulness_at(moment: datetime, earlier: Sequence[str]) -> dict[str, float]:
        """From what had been reported by then, so that no run is explained by its own outcome."""
        known = (
            usefulness.PastRun(served[run], said)
            for run in reversed(earlier)
            if (said := [report for at, report in reports[run] if at < moment])
        )
        return usefulness.tally(islice(known, usefulness.RUNS))

    weights = weights_in(in_force)
    divisors = np.where(weights > 0, weights, np.inf)
    history: dict[str | None, list[str]] = defaultdict(list)
    subjects: dict[str, int] = {}
    examples = []
    for run, subject, started in runs:
        result, records = rewards.get(run), served[run]
        if result and result.reward and (since is None or started > since):
            used = np.array([record in result.used for record in records], dtype=np.bool_)
            if used.any() and not used.all():
                parts = (
                    np.array([[e.get(p, 0) for p in PARTS] for e in records.values()]) / divisors
                )
                past = usefulness_at(started, history[subject])
                parts[:, PARTS.index("usefulness")] = [past.get(each, 0) for each in records]
                number = subjects.setdefault(subject or run, len(subjects))
                examples.append(Example(parts, used, result.reward, number))
        history[subject].append(run)
    return examples


def as_ranker(fitted: Values, in_force: Ranker, examples: Sequence[Example]) -> Ranker:
    """Scaled so that words and meaning give what they did, as the neighbours' part builds on them.

    A part that no record showed keeps its weight.
    """
    totals, old = (
        np.sum([each.parts.sum(axis=0) for each in examples], axis=0),
        weights_in(in_force),
    )
    relevance = totals * np.isin(PARTS, ["words", "meaning"])
    was, now = float(relevance @ old), float(relevance @ fitted)
    # A record that matches nothing is never found, so these two are not let fall to nothing.
    scaled = fitted * (was / now) if now > was / MOST_WEIGHT else np.where(relevance, old, fitted)
    new = np.where(totals > 0, scaled, old).clip(0, MOST_WEIGHT).round(3)
    return in_force.model_copy(update=dict(zip(PARTS, new.tolist(), strict=True)))


def _last_change(actor: Actor, agent: Agent) -> datetime | None:
    """Of any ranker that the agent may have followed. Sharing one leaves no date of its own."""
    rankers = actor.workspace.documents.filter(name=Ranker.document, kind=Kind.SETTING)
    theirs = rankers.filter(agents=agent) | rankers.filter(owner=None)
    latest: datetime | None = theirs.aggregate(at=Max("updated_at"))["at"]
    return latest
