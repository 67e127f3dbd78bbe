"""What the gate does when erasure or redaction has changed words under it."""

from django.utils import timezone

from audit.digests import new_key
from governance.proposals import (
    checks,
    drafts,
    events,
    lifecycle,
    merge_queue,
    revisions,
    selectors,
)
from governance.proposals.models import Finding, Revision, SecondLook, Status
from memory.documents import selectors as documents
from memory.documents.models import Entry
from memory.errors import NotFound
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked


def reseal(actor: Actor, revision_id: str) -> None:
    """Its text was redacted, so approvals, checks and spans lapse. The caller holds the lock."""
    revision = Revision.objects.filter(id=revision_id).first()
    if revision is None:
        return
    changes, before = revisions.changes_of(revision), revision.digest
    revision.digest_key = new_key()
    revision.digest = revisions.digest_of(revision, changes)
    revision.save(update_fields=["digest_key", "digest"])
    Finding.objects.filter(found_by__revision=revision).update(start=None, end=None)

    system = Actor.system(actor.workspace, actor.correlation)
    proposal = selectors.proposal(system, revision.proposal_id)
    events.record(events.REDACTED, actor, proposal, before=before, after=revision.digest)
    if proposal.current_id != revision.id:
        return
    proposal.fingerprint = drafts.fingerprint(proposal, changes)
    proposal.save(update_fields=["fingerprint"])
    check_again(actor, revision)


def check_again(actor: Actor, revision: Revision) -> bool:
    """Its text or its evidence has changed under its reviewers. Is it still before them?"""
    system = Actor.system(actor.workspace, actor.correlation)
    proposal = selectors.proposal(system, revision.proposal_id)
    if proposal.current_id != revision.id or not proposal.is_open:
        return False
    if proposal.status != Status.CONFLICTED:
        lifecycle.void_approvals(proposal)
        lifecycle.move(system, proposal, Status.CHECKING)
        checks.start(proposal)
        merge_queue.advance(system, proposal)
    return True


def ask_for_second_look(actor: Actor, entry: Entry, why: str) -> None:
    """Taking words out of a rule can weaken it, so reviewers are asked to read the result."""
    _, is_new = SecondLook.objects.get_or_create(entry=entry, why=why, closed_at=None)
    if is_new:
        events.LOOK_ASKED.record(
            actor, entry.document_id, document=entry.document_id, entry=entry.id
        )


def close_second_look(actor: Actor, look_id: str) -> SecondLook:
    with locked(actor.workspace):
        look = selectors.second_looks(actor).filter(id=look_id).first()
        if look is None:
            raise NotFound("Nothing waits for a second look there.")
        document = look.entry.document
        documents.require_review(actor, document, "say that an entry is still right")
        look.closed_at = timezone.now()
        look.save(update_fields=["closed_at"])
        events.LOOKED.record(actor, document.id, document=document.id, entry=look.entry_id)
    return look
