from itertools import product
from math import comb

import pytest

from governance.verifiers.paired import TOO_FEW, Comparison, Pair, Score, interval

RATES = (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)


def coverage(pairs, up, down):
    """Exactly, by summing over every table that can occur."""
    total = 0
    for fixed in range(pairs + 1):
        for failing in range(pairs + 1 - fixed):
            low, high = interval(fixed, failing, pairs)
            if low <= up - down <= high:
                ways = comb(pairs, fixed) * comb(pairs - fixed, failing)
                same = (1 - up - down) ** (pairs - fixed - failing)
                total += ways * up**fixed * down**failing * same
    return total


@pytest.mark.parametrize("pairs", [10, 20, 50, 100])
def test_the_interval_covers_the_truth(pairs):
    covered = [coverage(pairs, up, down) for up, down in product(RATES, RATES)]
    assert min(covered) > (0.89 if pairs < 20 else 0.92)
    assert sum(covered) / len(covered) > 0.95


@pytest.mark.parametrize(
    ("fixed", "failing", "same", "verdict"),
    [(0, 9, 0, TOO_FEW), (0, 8, 12, "worse"), (8, 0, 12, "better"), (1, 2, 17, "no clear change")],
)
def test_verdicts(fixed, failing, same, verdict):
    results = [(False, True)] * fixed + [(True, False)] * failing + [(True, True)] * same
    pairs = [Pair("id", Score(a), Score(b)) for a, b in [*results, (True, None)]]
    figures = Comparison(pairs).figures()
    assert (figures["verdict"], figures["unanswered"]) == (verdict, 1)
    assert (figures["newly_fixed"], figures["newly_failing"]) == (fixed, failing)
    assert (figures["change"] is None) == (verdict == TOO_FEW)
