"""Seeded worlds in which the truth about entries and versions is known."""

from itertools import pairwise

import numpy as np

from governance.drift.statistics import regressions
from governance.drift.statistics.credit import Contrast, Verdict, estimate
from governance.drift.statistics.effects import Sample
from memory.workspaces.policy.drift import DriftRules

ENTRIES, RUNS, SUBJECTS = 50, 2_000, 100
USE = 0.2
RULES = DriftRules()


def verdicts(seed: int, *, harm: float = 0, hard_tasks: bool = False) -> list[Verdict]:
    """One world, in which only the first entry may matter.

    Subjects differ in how often they come, how often they succeed and which entries they call for.
    """
    random = np.random.default_rng(seed)
    subjects = random.choice(SUBJECTS, RUNS, p=random.dirichlet(np.full(SUBJECTS, 2)))
    habits = random.beta(2, 2 / USE - 2, (SUBJECTS, ENTRIES))
    used = random.random((RUNS, ENTRIES)) < habits[subjects]
    success = (0.25 + 0.75 * random.beta(3, 2, SUBJECTS))[subjects] - harm * used[:, 0]
    if hard_tasks:
        is_hard = random.random(RUNS) < USE
        used[:, 0] = random.random(RUNS) < np.where(is_hard, 0.8, 0.05)
        success -= 0.25 * is_hard
    sample = Sample.of((random.random(RUNS) < success).astype(np.float64), subjects)
    return [each.verdict for each in estimate(sample, [*map(Contrast, used.T)])]


def alarms_in_a_year(seed: int, *, days_per_version: int = 7, runs_a_day: int = 50) -> int:
    """A steady agent, whose versions change nothing, under both statistical alarms."""
    random = np.random.default_rng(seed)
    subjects = random.integers(SUBJECTS, size=365 * runs_a_day)
    success = (0.25 + 0.75 * random.beta(3, 2, SUBJECTS))[subjects]
    tests = (random.random(len(subjects)) < success).astype(np.float64)
    judged = np.clip(0.3 + 0.5 * tests + random.normal(0, 0.15, len(tests)), 0, 1)
    year = Sample.of((tests + 0.5 * judged) / 1.5, subjects)

    budget = RULES.false_alarms_per_year / 2
    chance = regressions.chance_per_version(budget, 30 // days_per_version)
    starts = range(0, len(year) + 1, days_per_version * runs_a_day)
    alarms = 0
    for start, end in pairwise(starts):
        earlier = [each for each in starts if each <= start - regressions.ENOUGH_BEFORE]
        first = max(earlier, default=0)
        found = regressions.drop(
            year[first:end], start - first, chance=chance, at_least=RULES.reward_drop
        )
        alarms += found is not None

    days = [*zip(*(each.reshape(365, -1).mean(axis=1) for each in (judged, tests)), strict=True)]
    is_ringing = [
        regressions.judge_gap(
            days[max(0, day - 28) : day - 7],
            days[day - 7 : day],
            yearly_budget=budget,
            at_least=RULES.judge_gap,
        )
        is not None
        for day in range(7, 366)
    ]
    return alarms + sum(now and not before for before, now in pairwise(is_ringing))


def catches_a_drop(seed: int, runs: int, harm: float = 0.2) -> bool:
    random = np.random.default_rng(seed)
    subjects = random.integers(SUBJECTS, size=2 * runs)
    success = (0.25 + 0.75 * random.beta(3, 2, SUBJECTS))[subjects] - np.repeat([0, harm], runs)
    sample = Sample.of((random.random(2 * runs) < success).astype(np.float64), subjects)
    chance = regressions.chance_per_version(RULES.false_alarms_per_year / 2, 4)
    return regressions.drop(sample, runs, chance=chance, at_least=RULES.reward_drop) is not None
