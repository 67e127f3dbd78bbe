"""Finds where two sequences differ, at a cost that stays bounded however unlike they are."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

# An exact alignment takes one bit, and a 64th of a step, for each pair of items.
_MOST_PAIRS = 100_000_000


class Gap(NamedTuple):
    """``old[old_start:old_end]`` became ``new[new_start:new_end]``."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def gaps(old: Sequence[str], new: Sequence[str]) -> list[Gap]:
    """The stretches that differ, in order. Two of them may touch."""
    numbers: dict[str, int] = {}
    left = [numbers.setdefault(item, len(numbers)) for item in old]
    right = [numbers.setdefault(item, len(numbers)) for item in new]
    whole = _trimmed(left, right, Gap(0, len(left), 0, len(right)))
    parts = [whole] if _is_small(whole) else _between_landmarks(left, right, whole)
    return [gap for part in parts for gap in _aligned(left, right, _trimmed(left, right, part))]


def _is_small(gap: Gap) -> bool:
    return (gap.old_end - gap.old_start) * (gap.new_end - gap.new_start) <= _MOST_PAIRS


def _trimmed(old: list[int], new: list[int], gap: Gap) -> Gap:
    old_start, old_end, new_start, new_end = gap
    while old_start < old_end and new_start < new_end and old[old_start] == new[new_start]:
        old_start, new_start = old_start + 1, new_start + 1
    while old_start < old_end and new_start < new_end and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    return Gap(old_start, old_end, new_start, new_end)


def _aligned(old: list[int], new: list[int], gap: Gap) -> Iterator[Gap]:
    if not _is_small(gap):
        yield gap
        return
    for step in Indel.opcodes(old[gap.old_start : gap.old_end], new[gap.new_start : gap.new_end]):
        if step.tag != "equal":
            yield Gap(
                gap.old_start + step.src_start,
                gap.old_start + step.src_end,
                gap.new_start + step.dest_start,
                gap.new_start + step.dest_end,
            )


def _between_landmarks(old: list[int], new: list[int], gap: Gap) -> list[Gap]:
    """Cut at items that occur once on each side and in the same order, as patience diff does."""
    old_counts, new_counts = Counter(old), Counter(new)
    new_place = {new[place]: place for place in range(gap.new_start, gap.new_end)}
    chain_ends: list[int] = []
    predecessor: dict[int, int] = {}
    old_place: dict[int, int] = {}
    for place in range(gap.old_start, gap.old_end):
        item = old[place]
        if item in new_place and old_counts[item] == new_counts[item] == 1:
            landmark = new_place[item]
            length = bisect_left(chain_ends, landmark)
            predecessor[landmark] = chain_ends[length - 1] if length else -1
            chain_ends[length : length + 1] = [landmark]
            old_place[landmark] = place
    parts = []
    old_end, new_end = gap.old_end, gap.new_end
    landmark = chain_ends[-1] if chain_ends else -1
    while landmark >= 0:
        parts.append(Gap(old_place[landmark] + 1, old_end, landmark + 1, new_end))
        old_end, new_end = old_place[landmark], landmark
        landmark = predecessor[landmark]
    return [Gap(gap.old_start, old_end, gap.new_start, new_end), *reversed(parts)]
