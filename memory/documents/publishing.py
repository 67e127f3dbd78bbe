"""The writes that the gate makes once people have approved. Nothing else may call these.

Callers hold the workspace's lock and have done the authorizing; an import contract names them.
"""

from collections.abc import Sequence

from django.utils import timezone

from audit.digests import new_key
from memory.documents import events
from memory.documents.digests import entry_digest, scope_digest, version_digest
from memory.documents.models import Document, Entry, EntryRevision, Version
from memory.documents.snapshots import in_batches
from memory.errors import Forbidden
from memory.formats.entries import EntryData
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent, Subject


def create_document(
    actor: Actor, *, name: str, kind: str, owner: Agent | None, subject: Subject | None
) -> Document:
    """An empty document, which the same transaction must give its first version."""
    document = actor.workspace.documents.create(name=name, kind=kind, owner=owner, subject=subject)
    if owner:
        document.agents.add(owner)
        events.ATTACHED.record(actor, document.id, document=document.id, agent=owner.id)
    return document


def publish(
    actor: Actor, document: Document, entries: Sequence[EntryData], *, source: str
) -> Version:
    """Make these entries the live version. Revisions that are already stored are shared."""
    # The operator may only revoke, as when a restore applies a person's revocation again.
    if actor.member is None and not (actor.is_admin and source.startswith("ent_")):
        raise Forbidden("Only a person's decision changes a document.")
    version = document.versions.create(
        number=document.version + 1,
        parent=document.versions.filter(number=document.version).only("id", "document").first(),
        layout=[[entry.revision, entry.before, entry.after] for entry in entries],
        source=source,
        author=actor.id,
    )
    digests = _store_revisions(version, entries)
    document.version = version.number
    document.save_changed("version", "path", "encoding")
    events.VERSION_PUBLISHED.record(
        actor,
        document.id,
        document=document.id,
        version=version.number,
        source=source,
        scope=scope_digest(document.kind, document.subject_id),
        digest=version_digest(
            (digests[each.revision], each.before, each.after) for each in entries
        ),
    )
    return version


def attach(actor: Actor, document: Document, agent: Agent) -> None:
    """Serve it to one more agent. From then on it is shared, and no longer anyone's own."""
    document.agents.add(agent)
    document.owner = None
    document.save_changed("owner")
    events.ATTACHED.record(actor, document.id, document=document.id, agent=agent.id)


def detach(actor: Actor, document: Document, agent: Agent) -> None:
    document.agents.remove(agent)
    document.save_changed()
    events.DETACHED.record(actor, document.id, document=document.id, agent=agent.id)


def retire(actor: Actor, document: Document) -> None:
    document.retired_at = timezone.now()
    document.save_changed("retired_at")
    events.RETIRED.record(actor, document.id, document=document.id)


def _store_revisions(version: Version, entries: Sequence[EntryData]) -> dict[str, str]:
    """Store the revisions that are new, and give the digests of all."""
    digests = {
        revision: digest
        for ids in in_batches([entry.revision for entry in entries])
        for revision, digest in EntryRevision.objects.filter(id__in=ids).values_list("id", "digest")
    }
    new = [_revision(version, entry) for entry in entries if entry.revision not in digests]
    Entry.objects.bulk_create(
        [Entry(id=revision.entry_id, document=version.document) for revision in new],
        ignore_conflicts=True,
    )
    EntryRevision.objects.bulk_create(new)
    return digests | {revision.id: revision.digest for revision in new}


def _revision(version: Version, entry: EntryData) -> EntryRevision:
    key = new_key()
    return EntryRevision(
        id=entry.revision,
        entry_id=entry.id,
        version=version,
        body=entry.body,
        path=entry.path,
        blob=entry.blob,
        encoding=entry.encoding,
        executable=entry.executable,
        digest_key=key,
        digest=entry_digest(key, entry),
    )
