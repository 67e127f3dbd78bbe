"""Tests that are asked again and again, and so must spend a yearly budget of false alarms."""

import math
from collections.abc import Sequence
from statistics import fmean, variance
from typing import NamedTuple

import numpy as np

from governance.drift.statistics.effects import Sample, effect, t_quantile

#: A version is tested on its first so many scored runs. Asking more often changes nothing.
LOOKS = (20, 30, 45, 70, 100, 150, 225, 340, 500, 750, 1_100, 1_700)
#: It is compared with the latest whole versions that have this many between them.
ENOUGH_BEFORE = 200
FEWEST_DAYS = 4


class Drop(NamedTuple):
    before: float
    after: float
    runs_before: int
    runs_after: int
    effect: float
    low: float
    high: float


class Gap(NamedTuple):
    """How the daily means moved: the judge's, and that of tests and people."""

    judge: float
    others: float


def chance_per_version(yearly_budget: float, versions_last_month: int) -> float:
    """A version's share of the budget, at the agent's present pace or else at one a week."""
    return yearly_budget / max(52, 12 * versions_last_month)


def drop(sample: Sample, runs_before: int, *, chance: float, at_least: float) -> Drop | None:
    """Did the runs after the first ``runs_before`` do worse? ``chance`` is that of a false yes."""
    if runs_before < LOOKS[0]:
        return None
    for runs in reversed([look for look in LOOKS if runs_before + look <= len(sample)]):
        seen = sample[: runs_before + runs]
        is_after = np.arange(len(seen)) >= runs_before
        found = effect(seen, is_after)
        if found and found.size <= -at_least:
            low, high = found.interval(2 * chance / len(LOOKS))
            if high < 0:
                before, after = (float(seen.rewards[side].mean()) for side in (~is_after, is_after))
                return Drop(before, after, runs_before, runs, found.size, low, high)
    return None


def judge_gap(
    earlier: Sequence[tuple[float, float]],
    lately: Sequence[tuple[float, float]],
    *,
    yearly_budget: float,
    at_least: float,
) -> Gap | None:
    """Has the judge risen away from tests and people? Each day is a pair of their means.

    Days are the observations, so a busy day or one talkative subject counts once.
    """
    if min(len(earlier), len(lately)) < FEWEST_DAYS:
        return None
    moved = Gap(*map(float, np.mean(lately, axis=0) - np.mean(earlier, axis=0)))
    old, new = ([judge - others for judge, others in days] for days in (earlier, lately))
    freedom = len(old) + len(new) - 2
    pooled = sum((len(gaps) - 1) * variance(gaps) for gaps in (old, new)) / freedom
    error = math.sqrt(pooled * (1 / len(old) + 1 / len(new)))
    needed = max(at_least, t_quantile(1 - yearly_budget / 365, freedom) * error)
    return moved if moved.judge >= at_least / 2 and fmean(new) - fmean(old) >= needed else None
