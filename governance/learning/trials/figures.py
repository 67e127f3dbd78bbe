"""A trial's figures, from the outcomes of its runs."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from governance.drift.rewards import reports_on
from governance.drift.statistics.reward import composite
from governance.learning.trials.statistics import Arms, Interval, Observation
from memory.documents.models import Arm, Trial
from memory.formats.settings import Reward
from memory.formats.trial_plan import METRICS
from memory.runs.models import Run


def runs_of(trial: Trial) -> QuerySet[Run]:
    return Run.objects.filter(id__in=trial.assignments.values("run"), restricted=False)


def count_scored(trial: Trial) -> int:
    return runs_of(trial).exclude(outcomes=None).count()


def metrics_of(trial: Trial) -> dict[str, Arms]:
    """A run with no subject was drawn on its own, and so counts as one."""
    runs = runs_of(trial)
    started = list(runs.values_list("id", "subject"))
    arms = dict(trial.assignments.values_list("run", "arm"))
    reports = reports_on(runs.values_list("id", flat=True))
    weights = {agent: each.model_dump() for agent, each in trial.plan.weights.items()}
    usual = Reward().model_dump()

    observations: dict[str, list[Observation]] = {metric: [] for metric in METRICS}
    for run, subject in started:
        values: dict[str, float | None] = {"reported": float(run in reports)}
        if said := reports.get(run):
            values |= said.means
            values["reward"] = composite(said.means, weights.get(said.agent, usual))
        for metric, value in values.items():
            if value is not None:
                seen = Observation(subject or run, arms[run] == Arm.CANDIDATE, value)
                observations[metric].append(seen)
    return {metric: Arms(seen) for metric, seen in observations.items()}


def figures_of(trial: Trial, metrics: Mapping[str, Arms]) -> list[dict[str, Any]]:
    """As JSON: the reward, the guards, and whatever else was reported."""
    guards: Mapping[Any, int] = trial.plan.guards
    return [
        {
            "metric": name,
            "guard": guards.get(name),
            **{
                arm.value: {"subjects": arms.subjects_in(arm), "level": _as_json(arms.level(arm))}
                for arm in Arm
            },
            "difference": _as_json(arms.difference()),
        }
        for name, arms in metrics.items()
        if name == "reward" or name in guards or len(arms.means)
    ]


def _as_json(interval: Interval | None) -> dict[str, float] | None:
    return interval._asdict() if interval else None
