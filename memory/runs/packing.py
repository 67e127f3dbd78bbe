"""Choosing what fits in a run's budget."""

from collections.abc import Iterator, Sequence

from memory.records.search import Hit
from memory.runs import prompt
from memory.runs.prompt import Excerpt
from memory.text.token_count import estimate_tokens

#: With no budget, the documents get what they need and records get this much.
DEFAULT_RECORD_TOKENS = 2_000
MOST_RECORDS = 50


def fitting(hits: Sequence[Hit], room: int) -> list[tuple[Hit, Excerpt]]:
    """The best that fit. A long record is cut to its best passage, if it would crowd others out."""
    room -= estimate_tokens(prompt.DATA_OPENS + prompt.DATA_CLOSES)
    chosen = []
    for hit in hits:
        for excerpt, share in _choices(hit):
            if excerpt.tokens <= room * share:
                chosen.append((hit, excerpt))
                room -= excerpt.tokens
                break
    for place, (hit, excerpt) in enumerate(chosen):
        if excerpt.span and (whole := Excerpt(hit.record)).tokens - excerpt.tokens <= room:
            chosen[place] = hit, whole
            room -= whole.tokens - excerpt.tokens
    return chosen


def _choices(hit: Hit) -> Iterator[tuple[Excerpt, float]]:
    """The fullest first, each with the share of the room left that it may take."""
    if passage := hit.around(0):
        yield Excerpt(hit.record), 0.5
        yield Excerpt(hit.record, hit.around(1)), 0.5
    yield Excerpt(hit.record, passage), 1
