"""Laying out a change for people: the exact words that differ, in the context around them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from django.utils.safestring import SafeString

from memory.formats.changes import from_files, from_text
from memory.formats.entries import Edit, EntryData, Kind, Merged, Op
from memory.formats.merge import merge, render
from memory.formats.skills import files_in
from memory.text.diff import Piece, word_diff
from memory.web.highlight import Mark, MarkedText

CONTEXT_ENTRIES = 2
CONTEXT_LINES = 3


@dataclass(frozen=True)
class Line:
    """One or more lines that are ``same``, ``removed`` or ``added``, or ``folded`` away."""

    kind: str
    html: SafeString
    summary: str = ""
    #: The marks that start in it, so that what they mean can be said right below.
    marks: Sequence[Mark] = ()


@dataclass
class Row:
    """Unchanged lines, or one changed entry."""

    lines: list[Line]
    edit: Edit | None = None
    #: For a moved entry, what it used to follow.
    moved_from: str = ""
    #: What the page that shows it adds: findings, comments and so on.
    extras: dict[str, object] = field(default_factory=dict)

    @property
    def label(self) -> str:
        assert self.edit is not None
        if self.edit.op is Op.REPLACE:
            return "Changed and moved" if self.moved_from else "Changed"
        return {Op.ADD: "Added", Op.REMOVE: "Removed"}.get(self.edit.op, "Moved")


def rows_of(
    base: Sequence[EntryData], merged: Merged, marks: Mapping[str, Sequence[Mark]] | None = None
) -> list[Row]:
    """``marks`` are for each entry's new text, or its old one if it is removed."""
    moved = {edit.entry.id for edit in merged.edits if edit.op is Op.MOVE}
    edits = {edit.entry.id: edit for edit in merged.edits if edit.op is Op.MOVE}
    edits |= {edit.entry.id: edit for edit in merged.edits if edit.op is not Op.MOVE}
    previous = dict(zip((entry.id for entry in base), (None, *base), strict=False))

    rows: list[Row] = []
    unchanged: list[EntryData] = []
    for entry in _with_removed(base, merged.entries, moved):
        if edit := edits.get(entry.id):
            rows += _context(unchanged, after_change=bool(rows), before_change=True)
            unchanged = []
            lines = _lines_of(edit, (marks or {}).get(entry.id, ()))
            rows.append(Row(lines, edit, _place(previous[entry.id]) if entry.id in moved else ""))
        else:
            unchanged.append(entry)
    return rows + _context(unchanged, after_change=bool(rows), before_change=False)


def rows_between(kind: Kind, old: Sequence[EntryData], new: Sequence[EntryData]) -> list[Row]:
    """Compare two results whose entries' ids may have nothing to do with each other."""
    if kind.has_files:
        changes = from_files(old, files_in(new), complete=True)
    else:
        changes = from_text(kind, old, render(kind, new))
    return rows_of(old, merge(kind, old, changes))


def _with_removed(
    base: Sequence[EntryData], result: Sequence[EntryData], moved: set[str]
) -> Iterator[EntryData]:
    """The resulting entries, and the removed ones where they used to be."""
    kept = {entry.id for entry in result}
    removed_after = defaultdict(list)
    anchor = ""
    for entry in base:
        if entry.id not in kept:
            removed_after[anchor].append(entry)
        elif entry.id not in moved:
            anchor = entry.id
    yield from removed_after[""]
    for entry in result:
        yield entry
        yield from removed_after.get(entry.id, ())


def _place(above: EntryData | None) -> str:
    return f"after “{above.body.strip()[:60]}”" if above else "the top"


def _context(entries: list[EntryData], *, after_change: bool, before_change: bool) -> list[Row]:
    if not entries:
        return []
    if entries[0].path:
        paths = "\n".join(entry.path for entry in entries)
        return [Row([Line("folded", MarkedText(paths).html(), f"{len(entries)} unchanged")])]
    head = CONTEXT_ENTRIES if after_change else 0
    tail = len(entries) - (CONTEXT_ENTRIES if before_change else 0)
    if tail - head < 2 or not (after_change or before_change):
        return [Row([_unchanged("same", entries)])]

    summary = f"{tail - head:,} unchanged entries"
    headings = [n for n, entry in enumerate(entries) if entry.body.startswith("#")]
    if before_change and headings and head <= headings[-1] < tail:
        summary += f" · {entries[headings[-1]].body[:80]}"
    parts = (("same", entries[:head]), ("folded", entries[head:tail]), ("same", entries[tail:]))
    return [Row([_unchanged(kind, part, summary) for kind, part in parts if part])]


def _unchanged(kind: str, entries: list[EntryData], summary: str = "") -> Line:
    text = "".join(entry.text for entry in entries).strip("\r\n")
    return Line(kind, MarkedText(text).html(), summary)


def _lines_of(edit: Edit, marks: Sequence[Mark]) -> list[Line]:
    shift = len(edit.entry.before)
    marks = [replace(m, start=max(0, m.start - shift), end=m.end - shift) for m in marks]
    if edit.op is not Op.REPLACE or edit.old is None or edit.new is None:
        kind = {Op.ADD: "added", Op.REMOVE: "removed"}.get(edit.op, "moved")
        text = MarkedText(_shown(edit.entry), marks)
        return _cut_below_marks(kind, text, 0, len(text.text), marks)

    old, new = _shown(edit.old), _shown(edit.new)
    pieces = word_diff(old, new)
    before = MarkedText(old, _word_marks(pieces, "removed"))
    after = MarkedText(new, [*_word_marks(pieces, "added"), *marks])
    lines = []
    for changed, old_span, new_span in _whole_lines(pieces, old, new):
        if not changed:
            lines += _same_lines(after, *new_span, marks)
            continue
        if old_span[0] < old_span[1]:
            lines.append(Line("removed", before.html(*old_span)))
        if new_span[0] < new_span[1]:
            lines += _cut_below_marks("added", after, *new_span, marks)
    return lines


def _cut_below_marks(
    kind: str, text: MarkedText, start: int, end: int, marks: Sequence[Mark]
) -> list[Line]:
    ending_at: dict[int, list[Mark]] = defaultdict(list, {end: []})
    for mark in marks:
        if start <= mark.start < end:
            ending_at[text.text.find("\n", max(mark.start, mark.end - 1), end) + 1 or end].append(
                mark
            )
    return [
        Line(kind, text.html(left, right), marks=ending_at[right])
        for left, right in pairwise([start, *sorted(ending_at)])
    ]


def _shown(entry: EntryData) -> str:
    if entry.blob is None:
        return entry.body
    return f"Binary file, {len(entry.blob):,} bytes, which no check can read"


def _word_marks(pieces: Sequence[Piece], kind: str) -> Iterator[Mark]:
    for piece in pieces:
        if piece.kind == kind:
            start, tag = (piece.new_start, "ins") if kind == "added" else (piece.old_start, "del")
            yield Mark(
                start, start + len(piece.text), tag, "significant" if piece.significant else ""
            )


Span = tuple[int, int]


def _whole_lines(pieces: Sequence[Piece], old: str, new: str) -> Iterator[tuple[bool, Span, Span]]:
    """Cut both texts into runs of whole lines that hold a change, and runs that do not."""
    old_from = new_from = 0
    changed = False
    for piece in pieces:
        if piece.kind != "same":
            changed = True
            continue
        old_at, new_at = piece.old_start, piece.new_start
        if changed:
            at_line_start = all(
                at == start or text[at - 1] == "\n"
                for text, start, at in ((old, old_from, old_at), (new, new_from, new_at))
            )
            rest = 0 if at_line_start else piece.text.find("\n") + 1
            if not (at_line_start or rest):
                continue
            yield True, (old_from, old_at + rest), (new_from, new_at + rest)
            old_from, new_from, changed = old_at + rest, new_at + rest, False
        complete = piece.text.rfind("\n") + 1
        if new_at + complete > new_from and complete:
            yield False, (old_from, old_at + complete), (new_from, new_at + complete)
            old_from, new_from = old_at + complete, new_at + complete
    if changed or new_from < len(new):
        yield changed, (old_from, len(old)), (new_from, len(new))


def _same_lines(text: MarkedText, start: int, end: int, marks: Sequence[Mark]) -> list[Line]:
    lines = text.text[start:end].splitlines(keepends=True)
    folded = len(lines) - 2 * CONTEXT_LINES
    if folded < 2 or any(start <= mark.start < end for mark in marks):
        return _cut_below_marks("same", text, start, end, marks)
    head = start + sum(map(len, lines[:CONTEXT_LINES]))
    tail = end - sum(map(len, lines[-CONTEXT_LINES:]))
    return [
        Line("same", text.html(start, head)),
        Line("folded", text.html(head, tail), f"{folded:,} unchanged lines"),
        Line("same", text.html(tail, end)),
    ]
