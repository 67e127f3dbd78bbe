"""how often trials and the fitted ranker are right, in seeded simulations"""

# ruff: noqa: E402
import os
from collections.abc import Iterator

import django
import numpy as np

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from benchmarks.figures import Figure, tally
from governance.learning.ranker import examples
from governance.learning.ranker import statistics as ranking
from memory.formats.settings import Ranker
from tests.trials.simulations import USUAL, World, has_winner, is_breached

#: How much each part differs between the records of a run.
SPREAD = [0.3 if part == "neighbours" else 1 for part in examples.PARTS]


def is_proposed(seed: int, *, wanted: Ranker, runs: int = 300) -> bool:
    """Each run is served 12 records in the default order, and uses 2 that ``wanted`` favours."""
    random, default = np.random.default_rng(seed), Ranker()
    made = []
    for _ in range(runs):
        parts = random.random((12, len(examples.PARTS))) * SPREAD
        parts = parts[np.argsort(-(parts @ examples.weights_in(default)))]
        worth = parts @ examples.weights_in(wanted) + random.gumbel(0, 0.15, 12)
        used = worth >= np.sort(worth)[-2]
        made.append(ranking.Example(parts, used, random.uniform(0.3, 1), int(random.integers(40))))
    earlier, later = ranking.split(made)
    fitted = examples.as_ranker(
        ranking.fit(earlier, examples.weights_in(default)), default, earlier
    )
    return ranking.gain(later, examples.weights_in(fitted)).is_clear


def measure() -> Iterator[Figure]:
    equal = {
        "200 subjects, 20% share": USUAL,
        "30 subjects, 50% share": World(subjects=30, runs=300, share=0.5),
        "5% share, 95% success": World(subjects=400, share=0.05, success=0.95),
    }
    for name, world in equal.items():
        winners = sum(has_winner(seed, world) for seed in range(1_000))
        yield tally(f"Identical versions have a winner: {name}", winners, 1_000, at_most=65)
    for subjects in (200, 1_000):
        world = World(subjects, 5 * subjects, share=0.5, lift=0.1)
        winners = sum(has_winner(seed, world) for seed in range(100))
        yield tally(f"10 points better has a winner: {subjects} subjects, 50% share", winners, 100)
    alarms = sum(is_breached(seed, USUAL, 0) for seed in range(1_000))
    yield tally("Identical versions breach a guard of 0 points", alarms, 1_000, at_most=50)
    alarms = sum(is_breached(seed, World(lift=-0.3), 5) for seed in range(100))
    yield tally("30 points worse breaches a guard of 5", alarms, 100)

    for name, wanted in {
        "the default is already right": Ranker(),
        "importance matters more": Ranker(importance=0.6),
        "past usefulness matters": Ranker(usefulness=0.5),
    }.items():
        proposed = sum(is_proposed(seed, wanted=wanted) for seed in range(100))
        yield tally(f"A ranker is proposed where {name}", proposed, 100)
