"""Learning to order the records that a run was served, and testing that order on later runs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from governance.drift.statistics.effects import Mask, Sample, Values, t_quantile

HELD_OUT = 0.3
FEWEST_RUNS = 60
#: A smaller gain is not worth a reviewer's time, however sure it is.
LEAST_GAIN = 0.01
#: How many runs' worth of evidence it takes to move a weight far from the one in force.
_CAUTION = 0.05
_SHARPNESS = 5.0


class Example(NamedTuple):
    """A run that used some of its records and not others. Rows are in the order served."""

    #: Each record's parts, before weighting.
    parts: Values
    used: Mask
    reward: float
    subject: int


class Gain(NamedTuple):
    before: float
    after: float
    gain: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return self.low > 0 and self.gain >= LEAST_GAIN


def split(examples: Sequence[Example]) -> tuple[Sequence[Example], Sequence[Example]]:
    """Give them oldest first. The latest are held out."""
    cut = round(len(examples) * (1 - HELD_OUT))
    return examples[:cut], examples[cut:]


def fit(examples: Sequence[Example], in_force: Values) -> Values:
    """Weights that put used records above unused ones, the more so the better the run went.

    This is pairwise logistic regression (RankNet's loss). Only the weights' ratios mean anything.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    pairs = [
        (each.parts[each.used, None] - each.parts[~each.used]).reshape(-1, len(in_force))
        for each in examples
    ]
    counts = [len(each) for each in pairs]
    gaps = _SHARPNESS * np.concatenate(pairs)
    worth = np.repeat([each.reward / n for each, n in zip(examples, counts, strict=True)], counts)

    def loss(weights: Values) -> tuple[float, Values]:
        margins, moved = gaps @ weights, weights - in_force
        value = worth @ np.logaddexp(0, -margins) + _CAUTION * moved @ moved
        return float(value), 2 * _CAUTION * moved - (worth * expit(-margins)) @ gaps

    bounds = [(0, None)] * len(in_force)
    fitted: Values = minimize(loss, in_force, jac=True, method="L-BFGS-B", bounds=bounds).x
    return fitted


def gain(examples: Sequence[Example], weights: Values) -> Gain:
    """The order that these weights give against the order served, with a 95% interval."""
    before = np.array([each.reward * _ndcg(each.used) for each in examples])
    orders = (np.argsort(-(each.parts @ weights), kind="stable") for each in examples)
    after = np.array([e.reward * _ndcg(e.used[o]) for e, o in zip(examples, orders, strict=True)])
    gains = after - before
    clusters = Sample.of(gains, np.array([each.subject for each in examples])).clusters
    shares = np.bincount(clusters) / len(gains)
    mean = float(gains.mean())
    pulls = np.bincount(clusters, gains - mean) / len(gains)
    freedom = max(1.0, 1 / float(shares @ shares) - 1)
    reach = t_quantile(0.975, freedom) * math.sqrt(float(np.sum(pulls**2 / (1 - shares))))
    return Gain(float(before.mean()), float(after.mean()), mean, mean - reach, mean + reach)


def _ndcg(used: Mask) -> float:
    """1 if every used record comes before every other, and less the further down they are."""
    discounts = 1 / np.log2(np.arange(len(used)) + 2)
    return float(discounts[used].sum() / discounts[: used.sum()].sum())
