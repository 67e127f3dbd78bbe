"""The Goal Drift Index: how far one version of a document is from another, from 0 to 1.

An adaptation of SAHOO's index, which docs/reference/checks.md describes.
"""

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from memory.text import line_vectors
from memory.text.embeddings import Embedder
from memory.text.tokens import words

# Past this, a sample stands for the document. It is chosen by hash, so versions share theirs.
_MOST_LINES = 4_000


@dataclass(frozen=True)
class Drift:
    gdi: float
    semantic: float | None
    lexical: float
    structural: float
    distributional: float

    def as_dict(self) -> dict[str, float | None]:
        return asdict(self)


def distance(old: Sequence[str], new: Sequence[str], embedder: Embedder | None) -> Drift:
    """The drift between two lists of entry texts. With no embedder, ``semantic`` counts as 0."""
    old_lines, new_lines = _lines(old), _lines(new)
    old_words, new_words = (Counter(words("\n".join(lines))) for lines in (old_lines, new_lines))
    semantic = None if embedder is None else _semantic(old_lines, new_lines, embedder)
    lexical = _jaccard(old_words, new_words)
    structural = _structural(old_lines, new_lines)
    distributional = _jensen_shannon(old_words, new_words)
    return Drift(
        gdi=_tidy(((semantic or 0) + lexical + structural + distributional) / 4),
        semantic=None if semantic is None else _tidy(semantic),
        lexical=_tidy(lexical),
        structural=_tidy(structural),
        distributional=_tidy(distributional),
    )


def _tidy(value: float) -> float:
    return round(min(1.0, max(0.0, value)), 6)


def _lines(texts: Sequence[str]) -> list[str]:
    return [bare for text in texts for line in text.splitlines() if (bare := line.strip())]


def _semantic(old: list[str], new: list[str], embedder: Embedder) -> float:
    if Counter(old) == Counter(new):
        return 0.0
    if not old or not new:
        return 1.0
    first, second = _summed_vectors(old, embedder), _summed_vectors(new, embedder)
    lengths = float(np.linalg.norm(first) * np.linalg.norm(second))
    return (1 - float(first @ second) / lengths) / 2 if lengths else 0.5


def _summed_vectors(lines: list[str], embedder: Embedder) -> NDArray[np.float64]:
    counts = Counter(lines)
    sample = heapq.nsmallest(_MOST_LINES, counts, key=line_vectors.digest)
    weights = np.array([counts[line] for line in sample], dtype=np.float64)
    return weights @ line_vectors.embed(sample, embedder)


def _jaccard(old: Counter[str], new: Counter[str]) -> float:
    either = old.keys() | new.keys()
    return 1 - len(old.keys() & new.keys()) / len(either) if either else 0.0


def _structural(old: list[str], new: list[str]) -> float:
    if not old or not new:
        return float(old != new)
    fewer_characters, more_characters = sorted((sum(map(len, old)), sum(map(len, new))))
    fewer_lines, more_lines = sorted((len(old), len(new)))
    return 1 - math.sqrt(fewer_characters / more_characters * fewer_lines / more_lines)


def _jensen_shannon(old: Counter[str], new: Counter[str]) -> float:
    if not old or not new:
        return float(old != new)
    old_total, new_total = old.total(), new.total()
    terms = []
    for word in old.keys() | new.keys():
        shares = old[word] / old_total, new[word] / new_total
        terms += [share * math.log2(2 * share / sum(shares)) for share in shares if share]
    return math.fsum(terms) / 2
