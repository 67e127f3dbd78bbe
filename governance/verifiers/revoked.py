"""Text that a person revoked in an emergency: proposed again, left out, or put back as it was."""

from collections.abc import Iterator

from rapidfuzz import fuzz, process

from governance.verifiers.base import (
    Candidate,
    Finding,
    Report,
    RevokedText,
    Risk,
    Severity,
    Verifier,
)
from memory.formats.entries import EntryData, Kind
from memory.formats.wording import wording_of
from memory.text.tokens import words

#: How alike, out of 100, two texts must be to count as the same rule.
SIMILARITY = 90
_COMPARED_CHARACTERS = 2_000


class Revoked(Verifier):
    name = "revoked"
    title = "Revoked before"
    whole_document = True

    def verify(self, candidate: Candidate) -> Report:
        if not candidate.revoked:
            return Report([])
        return Report([*_written(candidate), *_locks(candidate), *_left_out(candidate)])


def _written(candidate: Candidate) -> Iterator[Finding]:
    kind, revoked = candidate.kind, candidate.revoked
    barred = {wording_of(kind, _as_entry(each)): each for each in revoked}
    earlier = {_content(text): each for each in revoked for text in each.earlier}
    known = [_gist(kind, _as_entry(each)) for each in revoked]
    for old, new in candidate.written():
        same = barred.get(wording_of(kind, new))
        if not same and (source := earlier.get(_content(new))):
            message = (
                "People approved this wording earlier, and it is not the one that was revoked. "
                f"The entry was revoked with other words. The reason: {source.reason}"
            )
            yield Finding(Severity.NOTE, "earlier-wording", message, new.id)
            continue
        gist = _gist(kind, new)
        match = gist and process.extractOne(gist, known, scorer=fuzz.ratio, score_cutoff=SIMILARITY)
        # A live entry that was always much like the revoked one can still be edited.
        if match and not (old and fuzz.ratio(_gist(kind, old), match[0]) >= match[1]):
            same = same or revoked[match[2]]
        if same:
            reason = same.reason
            message = f"An entry with these words, or nearly, was revoked. The reason: {reason}"
            yield Finding(Severity.WARN, "returns", message, new.id)


def _locks(candidate: Candidate) -> Iterator[Finding]:
    """What takes the place of a revoked entry that was locked."""
    locked = [each for each in candidate.revoked if each.was_locked]
    heirs = {each.heir for each in locked}
    paths = {each.path for each in locked if each.path}
    wordings = {wording_of(candidate.kind, text) for each in locked for text in each.earlier}
    for old, new in candidate.written() if locked else ():
        if old:
            continue
        if new.id in heirs:
            message = "The revoked entry was locked, and its lock passes to this one."
        elif new.path in paths or wording_of(candidate.kind, new) in wordings:
            message = (
                "This takes the place of a revoked entry that was locked. It will not be locked "
                "until an admin locks it."
            )
        else:
            continue
        yield Finding(Severity.NOTE, "was-locked", message, new.id, risk=Risk.HIGH)


def _left_out(candidate: Candidate) -> Iterator[Finding]:
    for entry, why in candidate.left_out:
        message = f"The rollback leaves out an entry of that version, as {why}"
        yield Finding(Severity.NOTE, "left-out", message, entry)


def _as_entry(revoked: RevokedText) -> EntryData:
    return EntryData("", "", revoked.text, path=revoked.path, blob=revoked.blob)


def _content(entry: EntryData) -> tuple[str, str, bytes | None]:
    return entry.path, entry.body, entry.blob


def _gist(kind: Kind, entry: EntryData) -> str:
    """A setting's bare value, such as ``true``, would be like that of every other key."""
    key = f"{entry.path} " if kind is Kind.SETTING else ""
    return " ".join(words(key + entry.body[:_COMPARED_CHARACTERS]))
