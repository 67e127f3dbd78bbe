"""Merging two edits of one text line by line, as git does."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, takewhile
from typing import NamedTuple

from rapidfuzz.distance import Indel

from memory.formats.entries import START, Change, EntryData, Kind, Op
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


def appended(base: str, first: str, then: str) -> str | None:
    """If both only add lines to the end: those of the first, and then the other's."""
    was, mine, other = (_lines(each) for each in (base, first, then))
    if not was == mine[: len(was)] == other[: len(was)]:
        return None
    shared = len([*takewhile(lambda pair: pair[0] == pair[1], zip(mine, other, strict=False))])
    return "".join(mine + other[shared:])


def rebased(
    kind: Kind, changes: Sequence[Change], base: Sequence[EntryData], live: Sequence[EntryData]
) -> list[Change]:
    """The changes, less those that ``live`` has made too, and with edits of one entry merged."""
    before, now = ({each.id: each for each in entries} for entries in (base, live))
    following = dict(zip([START, *now], live, strict=False))
    twins: dict[str, str] = {}
    kept = []
    for change in changes:
        change = replace(change, anchor=twins.get(change.anchor, change.anchor))
        old, current, new = before.get(change.entry), now.get(change.entry), change.value
        if change.op is Op.ADD and new:
            there = [*_new_after(change.anchor, following, before)] if kind.is_markdown else live
            twin = next((e for e in there if e.id not in before and _is_same(e, new)), None)
            if twin:
                twins[change.entry] = twin.id
                if (twin.before, twin.after) != (new.before, new.after):
                    kept.append(Change(Op.RESPACE, twin.id, value=replace(new, id=twin.id)))
                continue
            # What was merged first comes first, as in git, but it takes nothing under its heading.
            for each in takewhile(_is_no_heading, there if kind.is_markdown else ()):
                change = replace(change, anchor=each.id)
        elif change.op is Op.REMOVE and current is None:
            continue
        elif change.op is Op.REPLACE and old and current and new and old != current:
            if merged := _merged_entry(kind, old, current, new):
                change = replace(change, base=current.revision, value=merged)
            if _is_same(current, merged or new):
                continue
        kept.append(change)
    return kept


def _new_after(
    anchor: str, following: Mapping[str, EntryData], known: Container[str]
) -> Iterator[EntryData]:
    while (entry := following.get(anchor)) and entry.id not in known:
        yield entry
        anchor = entry.id


def _is_no_heading(entry: EntryData) -> bool:
    return not entry.body.startswith("#")


def _merged_entry(kind: Kind, old: EntryData, ours: EntryData, new: EntryData) -> EntryData | None:
    if any(each.blob is not None for each in (old, ours, new)):
        return None
    body, has_conflict = merge_lines(old.body, ours.body, new.body)
    if has_conflict or (kind.is_markdown and [each.body for each in split(body)] != [body]):
        return None
    theirs = {
        name: getattr(new, name)
        for name in ("before", "after", "encoding", "executable")
        if getattr(new, name) != getattr(old, name)
    }
    return replace(ours, revision=new.revision, body=body, **theirs)


def _is_same(one: EntryData, other: EntryData) -> bool:
    return all(
        getattr(one, name) == getattr(other, name)
        for name in ("path", "body", "blob", "encoding", "executable")
    )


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
