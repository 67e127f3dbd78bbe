"""Of two facts on one matter, the newer leads. Facts with no key cannot supersede each other."""

from collections.abc import Sequence
from typing import NamedTuple

from memory.text.embeddings import Vectors

#: Cosines: between two facts on one matter, and by how much the newer may be further from a query.
_ONE_MATTER, _AS_NEAR = 0.4, 0.15
_MARGIN = 0.01


class Fact(NamedTuple):
    score: float
    occurred: float
    terms: frozenset[int]
    vector: Vectors | None


def lifts(facts: Sequence[Fact], terms: frozenset[int], vector: Vectors | None) -> list[float]:
    """What each fact needs, to be ahead of the older ones that it updates, for this query."""
    scores: dict[int, float] = {}
    for at in sorted(range(len(facts)), key=lambda at: facts[at].occurred):
        fact = facts[at]
        older = (s for old, s in scores.items() if _updates(fact, facts[old], terms, vector))
        scores[at] = max(fact.score, max(older, default=-1) + _MARGIN)
    return [scores[at] - fact.score for at, fact in enumerate(facts)]


def _updates(new: Fact, old: Fact, terms: frozenset[int], vector: Vectors | None) -> bool:
    """It is on the same matter, and answers the query about as well."""
    if new.occurred <= old.occurred or not old.terms & terms <= new.terms:
        return False
    if vector is None or new.vector is None or old.vector is None:
        return bool(old.terms & terms)
    is_one_matter = bool(old.terms & new.terms) or float(new.vector @ old.vector) >= _ONE_MATTER
    return is_one_matter and float((old.vector - new.vector) @ vector) <= _AS_NEAR
