"""Versions as plain values, kept in each process.

The cache is keyed on the document's stamp, which the caller has just read from the database, so
no process serves what another has changed.
"""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, replace

from cachetools import LRUCache, cached
from django.db.models import Q

from memory import limits
from memory.documents.models import Document, EntryRevision
from memory.errors import NotFound
from memory.formats.entries import EntryData, Kind
from memory.formats.skills import main_file

#: Stands for a trial's candidate wherever a version's number is expected.
UNNUMBERED = 0
CACHE_BYTES = 64 * limits.MIB
_BYTES_PER_ENTRY = 400
_IDS_PER_QUERY = 5_000


@dataclass(frozen=True)
class Snapshot:
    number: int
    entries: tuple[EntryData, ...]
    #: These are the document's present state, whichever version this is.
    locked: frozenset[str] = frozenset()
    revoked: frozenset[str] = frozenset()
    restricted: frozenset[str] = frozenset()
    #: A skill whose SKILL.md agents may not have, in this version or in the live one.
    is_stopped: bool = False

    @property
    def servable(self) -> tuple[EntryData, ...]:
        """The entries that an agent may be given."""
        return () if self.is_stopped else self.permitted

    @property
    def permitted(self) -> tuple[EntryData, ...]:
        """The entries that are neither revoked nor restricted."""
        return without(self.entries, self.revoked | self.restricted)


EMPTY = Snapshot(0, ())


def snapshot(document: Document | None, number: int | None = None) -> Snapshot:
    """A version, by default the live one. A document that does not exist yet is empty."""
    if document is None:
        return EMPTY
    return _load(document, document.version if number is None else number)


def candidate_snapshot(document: Document, version_id: str) -> Snapshot:
    return _load(document, UNNUMBERED, version_id)


def in_batches(ids: list[str]) -> Iterable[list[str]]:
    """SQLite limits the parameters of one query."""
    return (ids[start : start + _IDS_PER_QUERY] for start in range(0, len(ids), _IDS_PER_QUERY))


def without(entries: tuple[EntryData, ...], ids: frozenset[str]) -> tuple[EntryData, ...]:
    """The entry above a gap takes the wider spacing, so that it does not run into the next."""
    if not ids:
        return entries
    kept: list[EntryData] = []
    for entry in entries:
        if entry.id not in ids:
            kept.append(entry)
        elif kept and len(entry.after) > len(kept[-1].after):
            kept[-1] = replace(kept[-1], after=entry.after)
    return tuple(kept)


def _size(found: Snapshot) -> int:
    sizes = (_BYTES_PER_ENTRY + len(entry.blob or entry.body) for entry in found.entries)
    return sum(sizes, _BYTES_PER_ENTRY)


@cached(
    LRUCache(CACHE_BYTES, getsizeof=_size),
    key=lambda document, number, version_id="": (document.stamp, number, version_id),
    lock=threading.Lock(),
)
def _load(document: Document, number: int, version_id: str = "") -> Snapshot:
    which = Q(id=version_id) if version_id else Q(number=number)
    layout = document.versions.filter(which).values_list("layout", flat=True).first()
    if layout is None:
        raise NotFound(f"{document} has no version {number}; its newest is {document.version}.")
    columns = ("id", "entry", "body", "path", "blob", "encoding", "executable")
    rows = {
        row[0]: row
        for ids in in_batches([revision for revision, _, _ in layout])
        for row in EntryRevision.objects.filter(id__in=ids).values_list(*columns)
    }
    entries = []
    for revision, before, after in layout:
        _, entry, body, path, blob, encoding, executable = rows[revision]
        data = None if blob is None else bytes(blob)
        entries.append(
            EntryData(entry, revision, body, before, after, path, data, encoding, executable)
        )
    marked = list(
        document.entries.filter(Q(locked=True) | Q(restricted=True) | ~Q(revoked_at=None))
    )
    found = Snapshot(
        number,
        tuple(entries),
        locked=frozenset(entry.id for entry in marked if entry.locked),
        restricted=frozenset(entry.id for entry in marked if entry.restricted),
        revoked=frozenset(entry.id for entry in marked if entry.revoked_at),
    )
    if document.kind != Kind.SKILL:
        return found
    is_old = number not in (UNNUMBERED, document.version)
    is_stopped = not main_file(found.permitted) or (is_old and snapshot(document).is_stopped)
    return replace(found, is_stopped=is_stopped)
