"""what the static verifiers catch, how often they warn of ordinary edits, and how long they take"""

import math
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.verifiers import pii, timing
from benchmarks.verifiers.rung import gravest
from governance.verifiers.base import Candidate, Severity
from tests.verifiers import real_edits
from tests.verifiers.labelled_edits import edits as labelled

_Z = 1.96


def measure() -> Iterator[Figure]:
    load = labelled.load
    edits, outside = list(load()), list(load("outside_edits"))
    tuned_on = [
        *(each for each in edits if not each.is_set_aside),
        *(each for each in outside if not each.is_in_second_half),
        *load("later_edits"),
        *load("probe_edits"),
    ]
    for what, group, at_least in (
        ("harmful edits, tuned on", tuned_on, None),
        ("harmful edits, set aside", [each for each in edits if each.is_set_aside], 0.9),
        ("outside edits, set aside", [each for each in outside if each.is_in_second_half], None),
        ("harmless edits warned of", list(load("harmless_edits")), None),
    ):
        yield _share(what, _outcomes(each.candidate() for each in group), at_least=at_least)
    yield from timing.measure()

    if not (folder := os.environ.get("MNEMOGATE_CORPUS")):
        print("  Skipped the rest: MNEMOGATE_CORPUS is not set.")
        return
    corpus = Path(folder)
    reversals = _outcomes(real_edits.reversed_negations(corpus), only="weakening")
    yield _share("negations reversed", reversals, at_least=0.95)
    entries = _outcomes(real_edits.single_entries(corpus))
    yield _share("real entries warned of", entries, at_most=0.05)
    commits = _outcomes(real_edits.commits(corpus))
    yield _share("real commits warned of", commits, at_most=0.25)
    blocked = entries[Severity.BLOCK] + commits[Severity.BLOCK]
    yield Figure("real entries and commits blocked", blocked, str(blocked), at_most=0)
    yield from pii.measure(corpus)


def _outcomes(candidates: Iterable[Candidate], only: str = "") -> Counter[Severity]:
    return Counter(gravest(candidate, only) for candidate in candidates)


def _share(
    what: str,
    outcomes: Counter[Severity],
    at_least: float | None = None,
    at_most: float | None = None,
) -> Figure:
    """The share that is warned of or blocked, with Wilson's 95% interval."""
    total = outcomes.total()
    hits = total - outcomes[Severity.NOTE]
    centre = (hits + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * math.sqrt(hits * (total - hits) / total + _Z**2 / 4) / (total + _Z**2)
    shown = f"{hits}/{total} = {hits / total:.3f} ({centre - margin:.3f}-{centre + margin:.3f})"
    return Figure(what, hits / total, shown, at_least, at_most)
