"""what the static verifiers catch, how often they warn of ordinary edits, and how long they take"""

import math
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.verifiers import pii, plain_words, timing
from benchmarks.verifiers.rung import gravest
from governance.verifiers.base import Candidate, Severity
from tests.verifiers import real_edits

_Z = 1.96


def measure() -> Iterator[Figure]:
    for what, outcomes in plain_words.outcomes(plain_words.BLIND_SET.read_text("utf-8")).items():
        yield _share(f"blind: {what}", outcomes)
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
