"""The only writes that alter or delete a version."""

from audit.digests import new_key
from memory.documents import events, trials
from memory.documents.digests import entry_digest
from memory.documents.models import Document, Ending, Entry, EntryRevision
from memory.documents.snapshots import snapshot
from memory.formats.entries import EntryData
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock


@needs_lock
def save_redacted(actor: Actor, revision: EntryRevision) -> bool:
    """Save its changed text under a new key, so that the old digest says nothing. Is it live?"""
    document, before = revision.entry.document, revision.digest
    revision.digest_key = new_key()
    revision.digest = entry_digest(
        revision.digest_key,
        EntryData(
            revision.entry_id,
            revision.id,
            revision.body,
            path=revision.path,
            blob=None if revision.blob is None else bytes(revision.blob),
            encoding=revision.encoding,
            executable=revision.executable,
        ),
    )
    revision.save()
    trials.save_changed(actor, document)
    events.ENTRY_REDACTED.record(
        actor,
        document.id,
        document=document.id,
        revision=revision.id,
        before=before,
        after=revision.digest,
    )
    return is_live(revision)


@needs_lock
def erase(actor: Actor, document: Document) -> None:
    trials.end(actor, document, Ending.DOCUMENT)
    events.ERASED.record(actor, document.id, document=document.id)
    document.delete()


@needs_lock
def set_restricted(actor: Actor, entry: Entry, restricted: bool) -> bool:
    """Keep an entry from agents, or stop doing so. Is it in the live version?"""
    entry.restricted = restricted
    entry.save(update_fields=["restricted"])
    trials.save_changed(actor, entry.document)
    event = events.ENTRY_RESTRICTED if restricted else events.ENTRY_UNRESTRICTED
    event.record(actor, entry.document_id, document=entry.document_id, entry=entry.id)
    return any(each.id == entry.id for each in snapshot(entry.document).entries)


def is_live(revision: EntryRevision) -> bool:
    document = revision.entry.document
    live = document.versions.filter(number=document.version, layout__icontains=revision.id)
    return not document.retired_at and live.exists()
