"""The arithmetic of search. It is the same on every database, because no database does it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from memory.text.inflections import forms_of
from memory.text.periods import Period
from memory.text.terms import TERM_TYPE, Terms

Scores = NDArray[np.float32]
Positions = NDArray[np.int32]
Mask = NDArray[np.bool_]
Bits = NDArray[np.uint16]
_Values = TypeVar("_Values", Scores, Bits)

_K1, _B = 1.2, 0.75
#: Up to this many terms are looked for one by one. More are looked up in a table.
_FEW_TERMS, _TABLE_SIZE = 16, 1 << 16
#: What a turn gets of the scores of the turns before and after it. From two away it gets half.
_FROM_PREVIOUS, _FROM_NEXT = 0.4, 0.2
#: So many of a query's words are followed through an exchange.
_BITS = 12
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
    #: A bit for each of the query's rarest words that it has, and what each bit's word counts for.
    has: Bits
    shares: NDArray[np.float64]


def match_words(
    terms: Collection[int], postings: Sequence[Postings], lengths: Scores, wanted: Mask
) -> WordMatch:
    """Only wanted texts count, so that what is not served cannot even sway the weights."""
    size, total = len(wanted), np.count_nonzero(wanted)
    if not total or not terms:
        nothing = np.zeros(size, np.float32)
        return WordMatch(nothing, nothing, np.zeros(size, np.uint16), np.zeros(0))
    words = sorted(set(map(forms_of, terms)), key=min)
    forms = np.array(sorted((term, at) for at, word in enumerate(words) for term in word))
    query, word_of = forms[:, 0].astype(TERM_TYPE), forms[:, 1]
    holders, places = map(np.concatenate, zip(*(_found(query, e) for e in postings), strict=True))
    pairs = (holders * len(words) + word_of[places])[wanted[holders]]
    pairs, counts = np.unique(pairs, return_counts=True)
    holders, which = np.divmod(pairs, len(words))
    having = np.bincount(which, minlength=len(words))
    # A word that no text has is counted as if one did, or a small store could never cover a query.
    rarity = np.log1p((total - having.clip(1) + 0.5) / (having.clip(1) + 0.5))
    damping = _K1 * (1 - _B + _B * lengths[holders] / max(float(lengths @ wanted / total), 1))
    shares, bits = rarity / rarity.sum(), np.zeros(len(words))
    rarest = np.argsort(-rarity * (having > 0), kind="stable")[:_BITS]
    bits[rarest] = 2 ** np.arange(len(rarest))
    return WordMatch(
        np.bincount(holders, rarity[which] * counts / (counts + damping), size).astype(np.float32),
        np.bincount(holders, shares[which], size).astype(np.float32),
        np.bincount(holders, bits[which], size).astype(np.uint16),
        shares[rarest],
    )


def _found(query: Terms, postings: Postings) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
    """For each occurrence of a query's term, its text's position and its own."""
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
    is_it = query[which] == postings.terms[at]
    return postings.holders[at[is_it]].astype(np.int64) + postings.offset, which[is_it]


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
    before += of_neighbour(before, previous) / 2
    after += of_neighbour(after, following) / 2
    return _FROM_PREVIOUS * before + _FROM_NEXT * after


def covered_together(
    has: Bits, shares: NDArray[np.float64], previous: Positions, following: Positions
) -> Scores:
    """How much of the query a turn has together with the two on either side.

    A matter's words are spread over an exchange. One that all five repeat counts only once.
    """
    before, after = of_neighbour(has, previous), of_neighbour(has, following)
    two_away = of_neighbour(before, previous) | of_neighbour(after, following)
    sums = np.zeros(1, np.float32)
    for share in shares.tolist():
        sums = np.concatenate([sums, sums + share])
    return np.asarray(sums.take(has | before | after | two_away), np.float32)


def of_neighbour(values: _Values, neighbours: Positions) -> _Values:
    return values.take(neighbours) * (neighbours >= 0)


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
