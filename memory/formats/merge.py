"""Applies changes to the live version, which may have moved on since they were written."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from memory import limits
from memory.errors import Conflict, Invalid
from memory.formats import _json, _seams
from memory.formats._blocks import too_many_entries
from memory.formats._unclosed_blocks import swallowed
from memory.formats.entries import END, START, Change, Edit, EntryData, Kind, Merged, Op
from memory.formats.paths import TakenPaths
from memory.formats.skills import (
    check_file_size,
    check_skill_size,
    is_main_file,
    main_file,
    size_of,
)
from memory.formats.storable import check_length


class Stale(Conflict):
    """The changes were written against ``entries`` that are no longer as they were."""

    default_code = "stale"

    def __init__(self, entries: tuple[str, ...], detail: str) -> None:
        super().__init__(detail)
        self.entries = entries


def merge(kind: Kind, live: Sequence[EntryData], changes: Sequence[Change]) -> Merged:
    positions = {entry.id: at for at, entry in enumerate(live)}
    _check_current(kind, live, positions, changes)
    if not kind.is_markdown:
        return _merge_by_path(kind, live, positions, changes)

    layout = _Layout(live, positions, changes)
    entries = layout.entries
    if any(change.value for change in changes):
        _check_size(kind, entries)
    broken = _seams.mend(entries, layout.seams)
    edits = tuple(
        Edit(op, old, None if at is None else entries[at]) for op, old, at in layout.edits
    )
    broken += swallowed(live, entries, edits)
    return Merged(tuple(entries), edits, tuple(dict.fromkeys(broken)))


def render(kind: Kind, entries: Sequence[EntryData]) -> str:
    """A document's text: its Markdown, a skill's SKILL.md, a setting's JSON or a file's body."""
    if kind == Kind.SETTING:
        return _json.render(entries)
    if kind == Kind.SKILL:
        main = main_file(entries)
        return main.body if main else ""
    return "".join([entry.before + entry.body + entry.after for entry in entries])


def _check_current(
    kind: Kind, live: Sequence[EntryData], positions: Mapping[str, int], changes: Sequence[Change]
) -> None:
    own_anchors = {"", START, END, *(change.entry for change in changes if change.op == Op.ADD)}
    causes: dict[str, str] = {}
    for change in changes:
        at = positions.get(change.entry)
        if change.op == Op.ADD:
            if at is not None:
                causes[change.entry] = "is already there"
        elif change.op != Op.RESPACE:
            if at is None:
                causes[change.entry] = "has been removed"
            elif live[at].revision != change.base:
                causes[change.entry] = "has been changed"
        if kind.is_markdown and change.anchor not in own_anchors and change.anchor not in positions:
            causes.setdefault(change.anchor, "has been removed, so nothing can follow it")
    if causes:
        raise _stale(causes)


def _stale(causes: Mapping[str, str]) -> Stale:
    """Name ids only: the message is stored, and must hold nothing that erasure has to find."""
    entry, cause = next(iter(causes.items()))
    more = f" ({len(causes) - 1} more cannot be applied either)" if len(causes) > 1 else ""
    return Stale(
        tuple(causes),
        f"The document has moved on: entry {entry} {cause}{more}. "
        "Revise the proposal against the live version.",
    )


class _Layout:
    """Puts Markdown entries in their new order, copying untouched stretches whole.

    What is added or moved follows its anchor wherever that goes, or takes a removed one's place.
    """

    def __init__(
        self, live: Sequence[EntryData], positions: Mapping[str, int], changes: Sequence[Change]
    ) -> None:
        self.entries: list[EntryData] = []
        self.edits: list[tuple[Op, EntryData | None, int | None]] = []
        self.seams: dict[int, str] = {}
        self._live = live
        self._positions = positions
        self._changes: defaultdict[str, dict[Op, Change]] = defaultdict(dict)
        self._followers: defaultdict[str, list[str]] = defaultdict(list)
        for change in changes:
            self._changes[change.entry][change.op] = change
            if change.op in (Op.ADD, Op.MOVE):
                self._followers[change.anchor or END].append(change.entry)
        self._arrange()

    def _arrange(self) -> None:
        involved = {*self._changes, *self._followers}
        self._place(self._followers.pop(START, []))
        copied = 0
        for at in sorted(self._positions[name] for name in involved if name in self._positions):
            self.entries += self._live[copied:at]
            copied = at + 1
            entry_id = self._live[at].id
            if Op.MOVE in self._changes[entry_id]:
                self.seams.setdefault(len(self.entries), entry_id)
            else:
                self._place([entry_id])
        self.entries += self._live[copied:]
        self._place(self._followers.pop(END, []))
        if self._followers:
            raise Invalid("The changes move entries after one another in a circle. Drop one move.")

    def _place(self, entry_ids: list[str]) -> None:
        waiting = entry_ids[::-1]
        while waiting:
            entry_id = waiting.pop()
            self._put(entry_id)
            waiting += reversed(self._followers.pop(entry_id, []))

    def _put(self, entry_id: str) -> None:
        changes = self._changes[entry_id]
        old = self._live[self._positions[entry_id]] if entry_id in self._positions else None
        at = len(self.entries)
        if Op.REMOVE in changes:
            self.edits.append((Op.REMOVE, old, None))
            self.seams.setdefault(at, entry_id)
            return
        new = old
        for op in (Op.RESPACE, Op.REPLACE, Op.ADD):
            if op in changes and (value := changes[op].value):
                new = value
                if op == Op.RESPACE and old:
                    new = replace(old, before=value.before, after=value.after)
        assert new is not None
        self.entries.append(new)
        edits = [(op, old, at) for op in (Op.ADD, Op.REPLACE, Op.MOVE) if op in changes]
        self.edits += edits
        if not changes:
            return
        # A seam is laid to the edited entry above it, failing that to the one below.
        if at not in self.seams or (edits and not (at and self._is_edited(at - 1))):
            self.seams[at] = entry_id
        self.seams[at + 1] = entry_id

    def _is_edited(self, at: int) -> bool:
        return any(op != Op.RESPACE for op in self._changes.get(self.entries[at].id, ()))


def _merge_by_path(
    kind: Kind, live: Sequence[EntryData], positions: Mapping[str, int], changes: Sequence[Change]
) -> Merged:
    entries = {entry.id: entry for entry in live}
    edits: dict[str, Edit] = {}
    for change in changes:
        if change.op in (Op.RESPACE, Op.MOVE):
            continue
        edits[change.entry] = Edit(change.op, entries.get(change.entry), change.value)
        if change.value:
            entries[change.entry] = change.value
        else:
            del entries[change.entry]
    merged = list(entries.values())
    added = [edit.entry for edit in edits.values() if edit.op == Op.ADD]
    if kind == Kind.FILE and len(merged) > 1:
        raise _stale({merged[0].id: "is the one file that this document can have"})
    if added:
        _check_paths_free(kind, [entry for entry in merged if entry.id in positions], added)
    if any(change.value for change in changes):
        _check_size(kind, merged)

    def order(entry: EntryData) -> tuple[int, str]:
        if kind == Kind.SKILL:
            return not is_main_file(entry.path), entry.path
        return positions.get(entry.id, len(live)), ""

    return Merged(
        tuple(sorted(merged, key=order)),
        tuple(sorted(edits.values(), key=lambda edit: order(edit.entry))),
    )


def _check_paths_free(kind: Kind, kept: list[EntryData], added: list[EntryData]) -> None:
    holders = {entry.path: entry.id for entry in kept}
    files = TakenPaths(holders) if kind == Kind.SKILL else None
    causes = {}
    for entry in added:
        clash = files.take(entry.path) if files else entry.path
        if clash in holders:
            causes[holders[clash]] = "already has the path of an added entry"
        holders[entry.path] = entry.id
    if causes:
        raise _stale(causes)


def _check_size(kind: Kind, entries: Sequence[EntryData]) -> None:
    if kind.has_files:
        sizes = [size_of(entry) for entry in entries]
        check_skill_size(sizes)
        for entry, size in zip(entries, sizes, strict=True):
            check_file_size(size, entry.path)
        return
    if len(entries) > limits.ENTRIES:
        raise too_many_entries()
    characters = sum([len(entry.body) + len(entry.after) for entry in entries])
    check_length(characters, "The changed document")
