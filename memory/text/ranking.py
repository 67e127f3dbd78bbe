"""The arithmetic of search. It is the same on every database, because no database does it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from memory.text.terms import Terms

Scores = NDArray[np.float32]
Positions = NDArray[np.int32]
Mask = NDArray[np.bool_]

_K1, _B = 1.2, 0.75
#: What a turn gets of the scores of the turns before and after it, and of those two away.
_FROM_PREVIOUS, _FROM_NEXT, _FROM_SECOND = 0.4, 0.2, 0.3
_SECONDS_PER_DAY = 86_400


@dataclass(frozen=True)
class Postings:
    """Every term of some texts, beside the position of the text that it is in, in that order."""

    terms: Terms
    holders: Positions
    #: Where these texts start among all that are searched.
    offset: int


def bm25(query: Terms, postings: Sequence[Postings], lengths: Scores, wanted: Mask) -> Scores:
    """Only wanted texts count, so that what is not served cannot even sway the weights."""
    scores = np.zeros(len(wanted), np.float32)
    total = int(wanted.sum())
    if not total or not len(query):
        return scores
    usual_length = max(float(lengths[wanted].mean()), 1.0)
    for term in np.unique(query):
        found = np.concatenate(
            [each.holders[np.flatnonzero(each.terms == term)] + each.offset for each in postings]
        )
        holders, counts = _runs(found[wanted[found]])
        rarity = np.log1p((total - len(holders) + 0.5) / (len(holders) + 0.5))
        damping = _K1 * (1 - _B + _B * lengths[holders] / usual_length)
        scores[holders] += rarity * counts * (_K1 + 1) / (counts + damping)
    return scores


def _runs(positions: Positions) -> tuple[Positions, NDArray[np.intp]]:
    """Each position once, and how often it came. They are in order, so nothing needs sorting."""
    is_edge = np.ones(len(positions) + 1, np.bool_)
    is_edge[1:-1] = positions[1:] != positions[:-1]
    edges = np.flatnonzero(is_edge)
    return positions[edges[:-1]], edges[1:] - edges[:-1]


def over_maximum(scores: Scores) -> Scores:
    best = scores.max(initial=0)
    return scores / best if best > 0 else scores


def above_the_crowd(cosines: Scores, wanted: Mask) -> Scores:
    """How far each cosine is above the mean, from 0 to 1. Raw cosines are never near either."""
    if not wanted.any():
        return np.zeros_like(cosines)
    among = cosines[wanted]
    floor = among.mean() if np.ptp(among) > 1e-6 else 0
    return over_maximum(np.where(wanted, np.maximum(cosines - floor, 0), 0).astype(np.float32))


def from_neighbours(scores: Scores, previous: Positions, following: Positions) -> Scores:
    """An answer often shares no word with the query, but the turn before it does.

    A position of -1 means that there is no such neighbour.
    """
    padded = np.append(scores, np.float32(0))
    # Each text's score of the one before it, or after it: taken twice, that reaches two away.
    before = np.append(padded.take(previous), np.float32(0))
    after = np.append(padded.take(following), np.float32(0))
    shares = _FROM_PREVIOUS * before[:-1] + _FROM_NEXT * after[:-1]
    two_away = before.take(previous) + after.take(following)
    return np.asarray(shares + _FROM_SECOND * two_away, np.float32)


def freshness(times: NDArray[np.float64], now: float, half_life_days: float) -> Scores:
    half_lives = np.maximum(now - times, 0) / (half_life_days * _SECONDS_PER_DAY)
    return np.asarray(np.exp2(-np.minimum(half_lives, 60).astype(np.float32)), np.float32)


def best(scores: Scores, count: int) -> list[int]:
    """The positions of the highest scores above zero. Of equals, the later comes first."""
    positions = np.flatnonzero(scores > 0)
    if len(positions) > count:
        floor = np.partition(scores[positions], -count)[-count]
        positions = positions[scores[positions] >= floor]
    return [int(at) for at in positions[np.lexsort((positions, scores[positions]))][::-1][:count]]
