"""The difference in mean reward between two sets of runs, and how sure it is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Codes = NDArray[np.intp]
Values = NDArray[np.float64]

#: Fewer runs than this on either side say nothing.
FEWEST_RUNS = 5
#: A subject with more than this share of the runs is compared with itself, run by run. Otherwise
#: an agent with three users would have three observations, however long it ran.
LARGE_SUBJECT = 0.1
_TINY = 1e-9


@dataclass(frozen=True)
class Sample:
    """Scored runs. Subjects and agents are numbered from 0; a run with no subject has its own."""

    rewards: Values
    subjects: Codes
    agents: Codes

    @classmethod
    def of(cls, rewards: Values, subjects: Codes | None = None) -> "Sample":
        """The runs of one agent."""
        each_alone = np.arange(len(rewards))
        return cls(rewards, each_alone if subjects is None else subjects, np.zeros_like(each_alone))

    def __len__(self) -> int:
        return len(self.rewards)

    def __getitem__(self, chosen: Mask | slice) -> "Sample":
        return Sample(self.rewards[chosen], self.subjects[chosen], self.agents[chosen])

    @cached_property
    def _in_large_subject(self) -> Mask:
        runs: Codes = np.bincount(self.subjects)[self.subjects]
        return runs > max(LARGE_SUBJECT * len(self), FEWEST_RUNS)

    @cached_property
    def clusters(self) -> Codes:
        """Runs in different clusters are taken to be independent."""
        alone = self.subjects.max() + 1 + np.arange(len(self))
        return _numbered(np.where(self._in_large_subject, alone, self.subjects))

    @cached_property
    def strata(self) -> Codes:
        """Runs are only compared within a stratum."""
        subjects = np.where(self._in_large_subject, self.subjects + 1, 0)
        return _numbered(subjects * (self.agents.max() + 1) + self.agents)

    @cached_property
    def shares(self) -> Values:
        """Each run's weight in the mean of its stratum."""
        return 1 / np.bincount(self.strata)[self.strata]

    def centred(self, values: Values | Mask) -> Values:
        means = np.bincount(self.strata, values * self.shares)
        return np.subtract(values, means[self.strata], dtype=np.float64)


class Effect(NamedTuple):
    size: float
    error: float
    freedom: float

    def interval(self, alpha: float) -> tuple[float, float]:
        """It misses the truth with probability ``alpha``, half on each side."""
        reach = t_quantile(1 - alpha / 2, self.freedom) * self.error
        return max(-1.0, self.size - reach), min(1.0, self.size + reach)


def effect(sample: Sample, exposed: Mask, holding: Sequence[Mask] = ()) -> Effect | None:
    """Exposed runs against the rest, with ``holding`` held equal. None if they cannot be compared.

    The error is cluster-robust with a leverage correction (CR2), which for unclustered runs is
    Welch's. The degrees of freedom count the clusters that really carry the comparison.
    """
    if not FEWEST_RUNS <= exposed.sum() <= len(sample) - FEWEST_RUNS:
        return None
    x, y = sample.centred(exposed), sample.centred(sample.rewards)
    if holding:
        held, both = np.column_stack([*map(sample.centred, holding)]), np.column_stack([x, y])
        x, y = (both - held @ np.linalg.lstsq(held, both, rcond=_TINY)[0]).T
    spread = float(x @ x)
    if spread < _TINY:
        return None
    size = float(x @ y) / spread

    weights = np.bincount(sample.clusters, x * x) / spread
    leverage = weights + np.bincount(sample.clusters, sample.shares)
    freedom = 1 / float(weights @ weights) - 1
    if freedom < 1:
        return None
    pulls = np.bincount(sample.clusters, x * (y - size * x)) / spread
    robust = float(np.sum(pulls**2 / np.maximum(1 - leverage, _TINY)))
    # A few runs that happen to score alike show no spread, so the whole sample's is the floor.
    # If all do, nothing is known of the spread, and one run is taken to have gone the other way.
    squares = float(y @ y)
    floor = (squares if squares > _TINY else 1) / (len(sample) - 1) / spread
    return Effect(min(1.0, max(-1.0, size)), math.sqrt(max(robust, floor, _TINY)), freedom)


def t_quantile(probability: float, freedom: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, probability))


def _numbered(labels: Codes) -> Codes:
    return np.unique(labels, return_inverse=True)[1]
