"""Comparing a trial's arms. Subjects were what was drawn by lot, so each is one observation."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from governance.drift.statistics.effects import FEWEST_RUNS, Sample, effect, t_quantile
from memory.documents.models import Arm
from memory.formats.trial_plan import Metric

#: The chance of a winner between equal arms and, apart from that, the most that it can be of a
#: breach where every guard is just kept.
ALPHA = 0.05
#: Guards are tested when so many runs have been scored, and once more at the end.
LOOKS = tuple(round(20 * 1.5**step) for step in range(24))


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


class Observation(NamedTuple):
    subject: str
    is_candidate: bool
    value: float


class Arms:
    """One metric's mean for each subject, and each subject's arm."""

    def __init__(self, observations: Iterable[Observation]) -> None:
        by_subject: dict[tuple[str, bool], list[float]] = {}
        for subject, is_candidate, value in observations:
            by_subject.setdefault((subject, is_candidate), []).append(value)
        self.means = np.array([sum(each) / len(each) for each in by_subject.values()])
        self.is_candidate = np.array([arm for _, arm in by_subject], dtype=np.bool_)

    def subjects_in(self, arm: Arm) -> int:
        return int(np.sum(self.is_candidate == (arm is Arm.CANDIDATE)))

    def level(self, arm: Arm) -> Interval | None:
        means = self.means[self.is_candidate == (arm is Arm.CANDIDATE)]
        if len(means) < FEWEST_RUNS:
            return None
        mean, error = float(means.mean()), float(means.std(ddof=1)) / math.sqrt(len(means))
        if np.allclose(means, mean):
            # The largest share of unlike subjects that so many draws could have missed.
            unseen = 1 - (ALPHA / 2) ** (1 / len(means))
            return Interval(mean, mean * (1 - unseen), mean + (1 - mean) * unseen)
        reach = t_quantile(1 - ALPHA / 2, len(means) - 1) * error
        return Interval(mean, max(0.0, mean - reach), min(1.0, mean + reach))

    def difference(self, alpha: float = ALPHA) -> Interval | None:
        """The candidate's mean less the control's."""
        found = effect(Sample.of(self.means), self.is_candidate)
        return Interval(found.size, *found.interval(alpha)) if found else None


def winner(reward: Arms) -> Arm | None:
    """Ask once, when the window has ended. Asking along the way would find one in the noise."""
    difference = reward.difference()
    if difference is None or difference.low <= 0 <= difference.high:
        return None
    return Arm.CANDIDATE if difference.low > 0 else Arm.CONTROL


def looks_due(scored_runs: int) -> int:
    return sum(look <= scored_runs for look in LOOKS)


def breached(metrics: Mapping[str, Arms], guards: Mapping[Metric, int]) -> list[str]:
    """The guards that the candidate clearly falls short of. All looks and guards share ALPHA."""
    chance = ALPHA / (len(LOOKS) + 1) / max(1, len(guards))
    return [
        name
        for name, points in guards.items()
        if (found := metrics[name].difference(2 * chance)) and found.high < -points / 100
    ]
