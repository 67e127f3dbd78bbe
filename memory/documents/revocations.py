"""What a document's revocations bar, and which entry carries on for a revoked one."""

from base64 import b32hexencode
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from hashlib import sha256

from memory.documents.models import Document, EntryRevision
from memory.documents.snapshots import snapshot
from memory.formats.entries import EntryData, Kind
from memory.formats.wording import Wording, wording_of

#: The prefix and the clock of an id.
_KEPT_OF_ID = 13


@dataclass(frozen=True)
class Revocation:
    entry: str
    reason: str
    #: The wording that it last had, and one that it had on trial at the time.
    barred: tuple[EntryData, ...]
    #: Its other wordings in numbered versions. People approved them, and they may come back.
    earlier: tuple[EntryData, ...]


class Revocations:
    def __init__(self, document: Document | None) -> None:
        self.kind = Kind(document.kind) if document else Kind.RULEBOOK
        self.all = _revocations(document) if document and snapshot(document).revoked else []
        self._barred: dict[Wording, Revocation] = {
            wording_of(self.kind, text): each for each in self.all for text in each.barred
        }

    def barring(self, entry: EntryData) -> Revocation | None:
        """The revocation of these words, under whichever entry's id they stood."""
        return self._barred.get(wording_of(self.kind, entry)) if self._barred else None

    def twins(self, entries: Iterable[EntryData]) -> list[EntryData]:
        """Those that have revoked words, though they are not revoked themselves."""
        revoked = {each.entry for each in self.all}
        return [each for each in entries if each.id not in revoked and self.barring(each)]


def heir_of(entry_id: str) -> str:
    """The id under which an earlier wording of this revoked entry comes back.

    Its own must stay unserved in old versions and runs. This one follows from it, so that every
    rollback means the same entry. Stored ids depend on the formula.
    """
    digest = b32hexencode(sha256(entry_id.encode()).digest()).decode().lower()
    return entry_id[:_KEPT_OF_ID] + digest[:15]


def line_of(entry_id: str, revoked: Collection[str]) -> list[str]:
    """The entry and its heirs, up to the first that is not revoked. That one may not exist yet."""
    line = [entry_id]
    while line[-1] in revoked:
        line.append(heir_of(line[-1]))
    return line


def _revocations(document: Document) -> list[Revocation]:
    stored = EntryRevision.objects.filter(entry__document=document, entry__revoked_at__isnull=False)
    by_entry: dict[str, list[EntryRevision]] = defaultdict(list)
    for row in stored.select_related("entry", "version__trial").defer("version__layout"):
        by_entry[row.entry_id].append(row)
    return [_revocation(rows) for _, rows in sorted(by_entry.items())]


def _revocation(rows: list[EntryRevision]) -> Revocation:
    entry = rows[0].entry
    numbered = sorted((r for r in rows if r.version.number), key=lambda r: r.version.number or 0)

    def was_on_trial(row: EntryRevision) -> bool:
        trial = getattr(row.version, "trial", None)
        ended_at = trial.ended_at if trial else None
        return not (ended_at and entry.revoked_at and ended_at < entry.revoked_at)

    tried = [r for r in rows if not r.version.number and (not numbered or was_on_trial(r))]
    return Revocation(
        entry.id,
        entry.revocation_reason,
        barred=tuple(map(text_of, [*numbered[-1:], *tried])),
        earlier=tuple(map(text_of, numbered[:-1])),
    )


def text_of(row: EntryRevision) -> EntryData:
    blob = None if row.blob is None else bytes(row.blob)
    return EntryData(row.entry_id, row.id, row.body, path=row.path, blob=blob)
