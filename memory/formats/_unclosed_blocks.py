"""Finds entries that a whole new text lost inside a fence or comment that it left open."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from memory.formats.entries import BrokenSeam, Edit, EntryData, Op
from memory.formats.markdown import is_raw, left_open, to_lf

_TRIED_PER_LINE = 8

_ByFirstLine = Mapping[str, list[tuple[EntryData, str]]]


def swallowed(
    live: Sequence[EntryData], merged: Sequence[EntryData], edits: Sequence[Edit]
) -> list[BrokenSeam]:
    rewrites = [edit for edit in edits if edit.op != Op.MOVE]
    suspects = [(edit.old, edit.new) for edit in rewrites if edit.new and is_raw(edit.new.body)]
    if not suspects or not live:
        return []
    gone: defaultdict[str, list[tuple[EntryData, str]]] = defaultdict(list)
    for edit in rewrites:
        if edit.old:
            body = to_lf(edit.old.body)
            gone[body.partition("\n")[0]].append((edit.old, body))
    in_live, in_merged = (
        (_bodies_below(live), _bodies_below(merged)) if len(rewrites) > 1 else ({}, {})
    )
    broken = []
    for old, new in suspects:
        body = to_lf(new.body)
        inside = list(_found_inside(body, gone, to_lf(old.body) if old else ""))
        others = [entry for entry, _ in inside if entry.id != new.id]
        if not inside:
            continue
        last, end = max(inside, key=lambda found: found[1])
        tail = body[end:].strip()
        if left_open(body) or (
            others and _closed_by_another(tail, in_live.get(last.id, ""), in_merged.get(new.id, ""))
        ):
            # An opener typed just above the last entry reads as an edit of the entry it swallows.
            broken.append(BrokenSeam(new.id, others[0].id if others else new.id))
    return broken


def _bodies_below(entries: Sequence[EntryData]) -> dict[str, str]:
    return {upper.id: lower.body for upper, lower in pairwise(entries)}


def _found_inside(body: str, gone: _ByFirstLine, old_body: str) -> Iterator[tuple[EntryData, int]]:
    """The entries that now stand as whole lines below the first, and where each ends."""
    first, *lines = body.split("\n")
    old_lines = set(old_body.split("\n"))
    start, end = len(first) + 1, 0
    for line in lines:
        for entry, text in gone.get(line, [])[:_TRIED_PER_LINE] if start > end else []:
            stop = start + len(text)
            if body.startswith(text, start) and body[stop : stop + 1] in ("", "\n"):
                end = stop
                if text == old_body or not old_lines.issuperset(text.split("\n")):
                    yield entry, end
                break
        start += len(line) + 1


def _closed_by_another(tail: str, next_live: str, next_merged: str) -> bool:
    """Whether the closing line belongs to a later entry, so that the block is closed by accident.

    ``tail`` follows the last entry swallowed whole. Either there is none, and that entry brought
    the closing line, or it is the top of the next entry, whose remains then follow the block.
    """
    if not tail:
        return True
    torn = to_lf(next_live).strip()
    remains = torn.removeprefix(tail).strip().partition("\n")[0].strip()
    return torn.startswith(tail) and bool(remains) and next_merged.lstrip().startswith(remains)
