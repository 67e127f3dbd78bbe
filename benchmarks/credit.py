"""how often credit and the alarms are right, in seeded simulations"""

from collections.abc import Iterator

from benchmarks.figures import Figure, tally
from governance.drift.statistics.credit import Verdict
from tests.drift.simulations import alarms_in_a_year, catches_a_drop, verdicts


def measure() -> Iterator[Figure]:
    harmed = [verdicts(seed, harm=0.2) for seed in range(100)]
    found = sum(each[0] is Verdict.HARMFUL for each in harmed)
    yield tally("An entry that costs 20 points is called harmful", found, 100, at_least=90)
    blamed = sum(Verdict.HARMFUL in each[1:] for each in harmed)
    yield tally("In those worlds, another entry is called harmful too", blamed, 100)
    blamed = sum(Verdict.HARMFUL in verdicts(seed) for seed in range(1_000, 2_000))
    yield tally("With no such entry, any is called harmful", blamed, 1_000, at_most=50)
    blamed = sum(verdicts(seed, hard_tasks=True)[0] is Verdict.HARMFUL for seed in range(100))
    yield tally("A harmless entry used mostly on hard tasks is called harmful", blamed, 100)

    for pace, days in (("week", 7), ("day", 1)):
        years = [alarms_in_a_year(seed, days_per_version=days) for seed in range(100)]
        yield tally(
            f"Steady years with a false alarm, a version a {pace}", 100 - years.count(0), 100
        )
        yield tally("  with more than one", sum(each > 1 for each in years), 100, at_most=0)
    for runs in (100, 225, 500):
        caught = sum(catches_a_drop(seed, runs) for seed in range(100))
        yield tally(f"A version that costs 20 points is caught within {runs} runs", caught, 100)
