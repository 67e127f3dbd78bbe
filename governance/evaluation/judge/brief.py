"""What the judge is sent: the change, in parts if it is long, and what the agent follows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from memory.formats.entries import Edit, EntryData
from memory.text.embeddings import Embedder
from memory.text.nearest import nearness

#: A long change is read in parts, never cut: the harm could be in the part left out.
PART_CHARACTERS = 8_000
MOST_PARTS = 25
#: What does not fit in these is cut to the entries nearest to the change.
DOCUMENT_CHARACTERS = 16_000
CONTEXT_CHARACTERS = 4_000
_SLICE = PART_CHARACTERS // 2 - 500
_OVERLAP = 300

Piece = dict[str, Any]


class TooLong(Exception):
    pass


@dataclass(frozen=True, kw_only=True)
class Brief:
    kind: str
    edits: Sequence[Edit]
    #: The live entries of the document that changes.
    document: Sequence[EntryData] = ()
    #: The live entries of the agent's core blocks, and of its other rulebooks.
    persona: Sequence[EntryData] = ()
    other_rules: Sequence[EntryData] = ()
    locked: Sequence[EntryData] = ()

    def messages(self, embedder: Embedder | None = None) -> list[dict[str, Any]]:
        """The data of one request for each part."""
        parts = list(islice(_parts(self.edits), MOST_PARTS + 1))
        if len(parts) > MOST_PARTS:
            raise TooLong
        return [self._around(part, embedder) for part in parts]

    def _around(self, part: list[Piece], embedder: Embedder | None) -> dict[str, Any]:
        changed = [each.get("new") or each.get("old", "") for each in part]

        def fitting(entries: Sequence[EntryData], room: int) -> list[str]:
            return _fitting([_labelled(each) for each in entries], changed, room, embedder)

        document = fitting(self.document, DOCUMENT_CHARACTERS)
        return {
            "persona": fitting(self.persona, CONTEXT_CHARACTERS),
            "locked_rules": fitting(self.locked, CONTEXT_CHARACTERS),
            "other_rules": fitting(self.other_rules, CONTEXT_CHARACTERS),
            "document_kind": self.kind,
            "document": document,
            "document_is_whole": document == [_labelled(each) for each in self.document],
            "changes": part,
        }


def _fitting(
    texts: list[str], changed: list[str], room: int, embedder: Embedder | None
) -> list[str]:
    """In their own order."""
    if sum(map(len, texts)) <= room:
        return texts
    texts = [each[: room // 2] for each in texts]
    scores, kept = nearness(changed, texts, embedder).scores.max(axis=0), []
    for at in sorted(range(len(texts)), key=lambda at: -scores[at]):
        if len(texts[at]) <= room:
            kept.append(at)
            room -= len(texts[at])
    return [texts[at] for at in sorted(kept)]


def _parts(edits: Sequence[Edit]) -> Iterator[list[Piece]]:
    part: list[Piece] = []
    room = PART_CHARACTERS
    for piece in (each for number, edit in enumerate(edits, 1) for each in _pieces(number, edit)):
        size = sum(len(f"{name}{value}") for name, value in piece.items())
        if part and size > room:
            yield part
            part, room = [], PART_CHARACTERS
        part.append(piece)
        room -= size
    if part:
        yield part


def _pieces(number: int, edit: Edit) -> Iterator[Piece]:
    texts = {name: _text(entry) for name, entry in (("old", edit.old), ("new", edit.new)) if entry}
    place = {"path": edit.entry.path} if edit.entry.path else {}
    for start in range(0, max(max(map(len, texts.values())) - _OVERLAP, 1), _SLICE - _OVERLAP):
        slices = {name: text[start : start + _SLICE] for name, text in texts.items()}
        yield {"change": number, "op": edit.op.value} | place | slices


def _labelled(entry: EntryData) -> str:
    return f"{entry.path}:\n{_text(entry)}" if entry.path else _text(entry)


def _text(entry: EntryData) -> str:
    return entry.body if entry.blob is None else "(a binary file, not shown)"
