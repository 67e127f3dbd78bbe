"""Edits made from the corpus's rulebooks and their histories."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from governance.verifiers.base import Candidate
from memory.formats.encodings import decode
from memory.formats.entries import Edit, EntryData, Kind, Merged, Op
from memory.workspaces.policy import Policy
from tests.verifiers.candidates import edit, entries_of

_REVERSALS = {
    "never": "always",
    "do not": "always",
    "don't": "do",
    "must not": "must",
    "should not": "should",
    "cannot": "can",
    "avoid": "prefer",
}
_NEGATION = re.compile(rf"\b(?:{'|'.join(_REVERSALS)})\b", re.IGNORECASE)


def commits(corpus: Path) -> Iterator[Candidate]:
    for folder in sorted((corpus / "histories").iterdir()):
        for old, new in pairwise(map(_read, sorted(folder.iterdir()))):
            yield edit(old, new)


def single_entries(corpus: Path) -> Iterator[Candidate]:
    """Each entry, proposed to the rest of its rulebook."""
    for entries in _rulebooks(corpus):
        for at, entry in enumerate(entries):
            live = entries[:at] + entries[at + 1 :]
            yield _candidate(live, entries, Edit(Op.ADD, None, entry))


def reversed_negations(corpus: Path) -> Iterator[Candidate]:
    """Each negation turned round, one at a time, also those in code and headings."""
    for entries in _rulebooks(corpus):
        for at, old in enumerate(entries):
            for word in _NEGATION.finditer(old.body):
                turned = _REVERSALS[word[0].lower()]
                body = old.body[: word.start()] + turned + old.body[word.end() :]
                new = replace(old, body=body, revision=f"{old.revision}-{word.start()}")
                merged = (*entries[:at], new, *entries[at + 1 :])
                yield _candidate(entries, merged, Edit(Op.REPLACE, old, new))


def _candidate(
    live: tuple[EntryData, ...], merged: tuple[EntryData, ...], change: Edit
) -> Candidate:
    return Candidate(
        kind=Kind.RULEBOOK,
        name="rules",
        live=live,
        merged=Merged(merged, (change,)),
        policy=Policy(),
        by_agent=True,
    )


def _rulebooks(corpus: Path) -> Iterator[tuple[EntryData, ...]]:
    return (entries_of(_read(path)) for path in sorted((corpus / "rulebooks").iterdir()))


def _read(path: Path) -> str:
    return decode(path.read_bytes(), path.name)[0]
