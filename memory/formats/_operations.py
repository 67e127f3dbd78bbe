"""The API's list of operations, checked against its base and turned into changes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from memory import limits
from memory.errors import Invalid, TooLarge
from memory.formats import _entry_changes, _json, _line_ends
from memory.formats.entries import END, START, Change, EntryData, Kind, Op
from memory.formats.markdown import LINE_END, Block, newline_of, split
from memory.formats.storable import check_length, check_storable

Operation = Mapping[str, Any]
ONLY_FILE = "This document is one file. To remove it, retire the document."


def from_operations(
    kind: Kind, base: Sequence[EntryData], operations: Sequence[Operation]
) -> list[Change]:
    """Turn add, replace, remove and move into changes, parsing only the text that they bring."""
    if len(operations) > limits.CHANGES:
        raise TooLarge(
            f"A proposal can list at most {limits.CHANGES:,} changes. Send the whole text instead."
        )
    check_length(sum(len(step.get("text") or "") for step in operations), "The text of the changes")
    reader = _Reader(kind, base)
    for index, operation in enumerate(operations):
        try:
            reader.read(index, operation)
        except (Invalid, TooLarge) as refusal:
            raise type(refusal)(f"changes[{index}]: {refusal.detail}") from None
    return reader.changes()


class _Reader:
    def __init__(self, kind: Kind, base: Sequence[EntryData]) -> None:
        self.kind = kind
        self.base = base
        self.positions = {entry.id: at for at, entry in enumerate(base)}
        self.newline = newline_of(base)
        self.seen: defaultdict[str, dict[Op, int]] = defaultdict(dict)
        self.moved_after: dict[str, str] = {}
        # A replacement's further blocks go here too, ahead of whatever else follows that entry.
        self.in_place: list[Change] = []
        self.placed: list[Change] = []

    def read(self, index: int, operation: Operation) -> None:
        op = Op(operation["op"])
        if op in (Op.ADD, Op.MOVE) and not self.kind.is_markdown:
            whole = "files" if self.kind == Kind.SKILL else "text"
            raise Invalid(
                f"The entries of a {self.kind} can only be replaced or removed here. "
                f"To add one, send `{whole}`."
            )
        if op == Op.REMOVE and self.kind == Kind.FILE:
            raise Invalid(ONLY_FILE)
        if op == Op.ADD:
            self._add(self._anchor(operation), _text(operation))
            return
        old = self._entry(operation["entry"])
        self._claim(old.id, op, index)
        if op == Op.REMOVE:
            self.in_place.append(_entry_changes.remove(old))
        elif op == Op.MOVE:
            self._move(old, self._anchor(operation))
        elif self.kind.is_markdown:
            self._replace_blocks(old, _text(operation))
        else:
            self._replace_whole(old, _text(operation))

    def changes(self) -> list[Change]:
        if len(self.placed) == 1 and self._moves_nowhere(self.placed[0]):
            return self.in_place
        return self.in_place + _line_ends.supplied(
            self.placed, self.base, self.positions, self.newline, touched=self.seen
        )

    def _entry(self, entry_id: str) -> EntryData:
        if entry_id not in self.positions:
            raise Invalid(
                f"The base version has no entry {entry_id[:60]!r}. "
                "Read the document again for its entry ids."
            )
        return self.base[self.positions[entry_id]]

    def _anchor(self, operation: Operation) -> str:
        if "after" not in operation:
            return END
        return START if operation["after"] is None else self._entry(operation["after"]).id

    def _claim(self, entry_id: str, op: Op, index: int) -> None:
        for earlier, earlier_index in self.seen[entry_id].items():
            if {earlier, op} != {Op.REPLACE, Op.MOVE}:
                raise Invalid(
                    f"This {op} contradicts the {earlier} of the same entry in "
                    f"changes[{earlier_index}]. Keep one of them."
                )
        self.seen[entry_id][op] = index

    def _add(self, anchor: str, text: str) -> None:
        at_top = (anchor == START or not self.base) and not any(
            change.anchor == anchor for change in self.placed
        )
        for block in split(text, at_top=at_top):
            self.placed.append(_entry_changes.add(_entry_changes.new_entry(block), anchor))

    def _move(self, old: EntryData, anchor: str) -> None:
        leader = anchor
        while leader in self.moved_after:
            leader = self.moved_after[leader]
        if leader == old.id:
            raise Invalid(
                "An entry cannot be moved after itself, or after one that is moved after it. "
                "Choose another entry to follow."
            )
        self.moved_after[old.id] = anchor
        self.placed.append(_entry_changes.move(old, anchor))

    def _moves_nowhere(self, change: Change) -> bool:
        if change.op != Op.MOVE:
            return False
        at = self.positions[change.entry]
        if change.anchor == END:
            return at == len(self.base) - 1
        return change.anchor == (self.base[at - 1].id if at else START)

    def _replace_blocks(self, old: EntryData, text: str) -> None:
        blocks = split(text, at_top=self.positions[old.id] == 0)
        blocks[0] = blocks[0]._replace(before=blocks[0].before or old.before)
        if not LINE_END.search(blocks[-1].after):
            blocks[-1] = blocks[-1]._replace(after=old.after)
        self.in_place += _entry_changes.update(old, _entry_changes.rewritten(old, blocks[0]))
        self.in_place += [
            _entry_changes.add(_entry_changes.new_entry(block), old.id) for block in blocks[1:]
        ]

    def _replace_whole(self, old: EntryData, text: str) -> None:
        body = _json.body_of(text) if self.kind == Kind.SETTING else text
        new = replace(_entry_changes.rewritten(old, Block("", body, "")), blob=None)
        self.in_place += _entry_changes.update(old, new)


def _text(operation: Operation) -> str:
    text: str = operation["text"]
    if not text.strip():
        raise Invalid("The text is blank. Give some, or use remove to delete an entry.")
    check_storable(text, "The text")
    return text
