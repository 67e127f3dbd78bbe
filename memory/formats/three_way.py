"""Merging two edits of one text line by line, as git does."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel

from memory.formats.entries import Change, EntryData, Kind, Op
from memory.formats.markdown import split


class Merge(NamedTuple):
    text: str
    #: Both changed the same lines, and there the text follows ``theirs``.
    has_conflict: bool = False


class _Hunk(NamedTuple):
    start: int
    end: int
    lines: list[str]

    def meets(self, other: "_Hunk") -> bool:
        return self.start == other.start or (self.start < other.end and other.start < self.end)


def lies_between(start: Sequence[str], middle: Sequence[str], end: Sequence[str]) -> bool:
    """Whether the way from ``start`` to ``end`` makes every change that ``middle`` has."""
    return Indel.distance(start, middle) + Indel.distance(middle, end) == Indel.distance(start, end)


def merge_lines(base: str, ours: str, theirs: str) -> Merge:
    # A last line with no end would look changed to whoever adds a line below it.
    was, mine, other = (_lines(each) for each in (base, ours, theirs))
    is_open = ours if _is_open(theirs) == _is_open(base) else theirs
    if lies_between(was, mine, other):
        lines, has_conflict = other, False
    elif lies_between(was, other, mine):
        lines, has_conflict = mine, False
    else:
        lines, has_conflict = _combined(was, _hunks(was, mine), _hunks(was, other))
    text = "".join(lines)
    return Merge(text.removesuffix("\n") if _is_open(is_open) else text, has_conflict)


def rebased(
    kind: Kind, changes: Sequence[Change], base: Sequence[EntryData], live: Sequence[EntryData]
) -> list[Change]:
    """Carry each replacement over to an entry that has since changed in other lines."""
    before, now = ({each.id: each for each in entries} for entries in (base, live))

    def carried(change: Change) -> Change:
        old, current, new = before.get(change.entry), now.get(change.entry), change.value
        if not (change.op is Op.REPLACE and old and current and new):
            return change
        if current.revision == change.base or any(e.blob is not None for e in (old, current, new)):
            return change
        body, has_conflict = merge_lines(old.body, current.body, new.body)
        if has_conflict or (kind.is_markdown and [e.body for e in split(body)] != [body]):
            return change
        theirs = {
            name: getattr(new, name)
            for name in ("before", "after", "encoding", "executable")
            if getattr(new, name) != getattr(old, name)
        }
        value = replace(current, revision=new.revision, body=body, **theirs)
        return replace(change, base=current.revision, value=value)

    return [*map(carried, changes)]


def _is_open(text: str) -> bool:
    return bool(text) and not text.endswith("\n")


def _lines(text: str) -> list[str]:
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []


def _hunks(base: list[str], edited: list[str]) -> list[_Hunk]:
    steps = groupby(Indel.opcodes(base, edited), lambda step: step.tag != "equal")
    runs = ([*run] for differs, run in steps if differs)
    return [
        _Hunk(run[0].src_start, run[-1].src_end, edited[run[0].dest_start : run[-1].dest_end])
        for run in runs
    ]


def _combined(base: list[str], ours: list[_Hunk], theirs: list[_Hunk]) -> tuple[list[str], bool]:
    removed = {at for hunk in (*ours, *theirs) for at in range(hunk.start, hunk.end)}
    added: dict[int, list[str]] = defaultdict(list)
    has_conflict = False
    for hunk in (each for each in ours if each not in theirs):
        rivals = [each for each in theirs if each.meets(hunk)]
        has_conflict |= bool(rivals)
        # Where we only added lines, they stay beside theirs.
        if not rivals or hunk.start == hunk.end:
            said = {line for each in rivals for line in each.lines if line.strip()}
            added[hunk.start] += (line for line in hunk.lines if line not in said)
    for hunk in theirs:
        added[hunk.start] += hunk.lines
    lines = []
    for at in range(len(base) + 1):
        lines += added[at] + ([] if at in removed else base[at : at + 1])
    return lines, has_conflict
