"""The arithmetic of search. It is the same on every database, because no database does it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.text.periods import Period
from memory.text.terms import TERM_TYPE, Terms

Scores = NDArray[np.float32]
Positions = NDArray[np.int32]
Mask = NDArray[np.bool_]

_K1, _B = 1.2, 0.75
#: Up to this many terms are looked for one by one. More are looked up in a table.
_FEW_TERMS, _TABLE_SIZE = 16, 1 << 16
#: What a turn gets of the scores of the turns before and after it, and of those two away.
_FROM_PREVIOUS, _FROM_NEXT, _FROM_SECOND = 0.4, 0.2, 0.3
_DAY = 86_400
#: People tell of a day in the week that follows, and their day may begin before UTC's does.
_LEAD, _LAG, _NEARLY = _DAY / 2, 7 * _DAY, 0.5
#: The default model gives unrelated texts a cosine under the first, and paraphrases the second.
_UNRELATED, _ALIKE = 0.1, 0.7


@dataclass(frozen=True)
class Postings:
    """Every term of some texts, beside the position of the text that it is in, in that order."""

    terms: Terms
    holders: Positions
    #: Where these texts start among all that are searched.
    offset: int


class WordMatch(NamedTuple):
    bm25: Scores
    #: How much of the query each text has, from 0 to 1. Rare words count for more.
    coverage: Scores


def match_words(
    terms: Collection[int], postings: Sequence[Postings], lengths: Scores, wanted: Mask
) -> WordMatch:
    """Only wanted texts count, so that what is not served cannot even sway the weights."""
    size, total = len(wanted), np.count_nonzero(wanted)
    if not total or not terms:
        return WordMatch(np.zeros(size, np.float32), np.zeros(size, np.float32))
    query = np.array(sorted(terms), TERM_TYPE)
    pairs = np.concatenate([_pairs(query, each) for each in postings])
    pairs, counts = np.unique(pairs[wanted[pairs // len(query)]], return_counts=True)
    holders, which = np.divmod(pairs, len(query))
    # A word that no text has is counted as if one did, or a small store could never cover a query.
    having = np.bincount(which, minlength=len(query)).clip(1)
    rarity = np.log1p((total - having + 0.5) / (having + 0.5))
    damping = _K1 * (1 - _B + _B * lengths[holders] / max(float(lengths @ wanted / total), 1))
    return WordMatch(
        np.bincount(holders, rarity[which] * counts / (counts + damping), size).astype(np.float32),
        np.bincount(holders, rarity[which] / rarity.sum(), size).astype(np.float32),
    )


def _pairs(query: Terms, postings: Postings) -> NDArray[np.int64]:
    """One number for each occurrence of a query's term: its text's position, and its own."""
    if len(query) <= _FEW_TERMS:
        may_match = postings.terms == query[0]
        for term in query[1:]:
            may_match |= postings.terms == term
    else:
        table = np.zeros(_TABLE_SIZE, np.bool_)
        table[query % _TABLE_SIZE] = True
        may_match = table[postings.terms % _TABLE_SIZE]
    at = np.flatnonzero(may_match)
    which = np.searchsorted(query[:-1], postings.terms[at])
    pairs = (postings.holders[at].astype(np.int64) + postings.offset) * len(query) + which
    return np.asarray(pairs[query[which] == postings.terms[at]])


def over_maximum(scores: Scores) -> Scores:
    best = scores.max(initial=0)
    return scores / best if best > 0 else scores


def above_the_crowd(cosines: Scores, wanted: Mask) -> Scores:
    """How far each cosine is above the mean, from 0 to 1. Raw cosines are never near either."""
    among = cosines[wanted]
    if not len(among):
        return np.zeros_like(cosines)
    floor = among.mean() if np.ptp(among) > 1e-6 else 0
    return over_maximum(np.maximum(cosines - floor, 0) * wanted)


def relevance(coverage: Scores, cosines: Scores) -> Scores:
    """From 0 to 1. Unlike a score, it is no share of the best, so the best can be irrelevant."""
    by_meaning = (cosines - _UNRELATED) / (_ALIKE - _UNRELATED)
    return np.asarray(np.maximum(np.sqrt(coverage), by_meaning).clip(0, 1), np.float32)


def from_neighbours(scores: Scores, previous: Positions, following: Positions) -> Scores:
    """An answer often shares no word with the query, but the turn before it does.

    A position of -1 means that there is no such neighbour.
    """
    before, after = of_neighbour(scores, previous), of_neighbour(scores, following)
    two_away = of_neighbour(before, previous) + of_neighbour(after, following)
    return _FROM_PREVIOUS * before + _FROM_NEXT * after + _FROM_SECOND * two_away


def of_neighbour(scores: Scores, neighbours: Positions) -> Scores:
    return scores.take(neighbours) * (neighbours >= 0)


def best_of_group(scores: Scores, groups: Positions) -> Scores:
    """A group goes by the position of one of its texts."""
    best = np.zeros_like(scores)
    np.maximum.at(best, groups, scores)
    return best[groups]


def substance(lengths: Scores) -> Scores:
    """Small talk is short. This reaches 1 at about the length of a passage."""
    return np.minimum(np.log1p(lengths) / 4, 1)


def within(times: NDArray[np.float64], periods: Sequence[Period]) -> Scores:
    """1 in one of the periods, less just outside it, and otherwise 0."""
    shares = np.zeros(len(times), np.float32)
    for period in periods:
        start, end = period.start.timestamp(), period.end.timestamp()
        is_near = (times >= start - _LEAD) & (times < end + min(_LAG, 7 * (end - start)))
        np.maximum(shares, _NEARLY * is_near, out=shares)
        shares[(times >= start) & (times < end)] = 1
    return shares


def freshness(times: NDArray[np.float64], now: float, half_life_days: float) -> Scores:
    half_lives = np.maximum(now - times, 0) / (half_life_days * _DAY)
    return np.asarray(np.exp2(-np.minimum(half_lives, 60).astype(np.float32)), np.float32)


def best(scores: Scores, wanted: Mask, count: int) -> NDArray[np.intp]:
    """The positions of the highest wanted scores. Of equals, the later comes first."""
    positions = np.flatnonzero(wanted)
    if len(positions) > count:
        floor = np.partition(scores[positions], -count)[-count]
        positions = positions[scores[positions] >= floor]
    return positions[np.lexsort((positions, scores[positions]))][::-1][:count]
