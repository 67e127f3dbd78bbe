"""What people do to a document directly. None of it can add a word."""

from collections.abc import Iterable

from django.utils import timezone
from guardian.shortcuts import assign_perm

from audit import ledger
from memory.clean_input import clean_note
from memory.documents import events, selectors, trials
from memory.documents.models import REVIEW_PERMISSION, Document, DocumentGrant
from memory.documents.publish import move_baseline, publish
from memory.documents.snapshots import snapshot
from memory.errors import Conflict
from memory.formats.entries import Change, Kind, Op
from memory.formats.merge import merge
from memory.web.forms import beside
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked


def set_baseline(actor: Actor, reference: str, number: int) -> Document:
    """Sign off a version as read whole. Drift is measured from it."""
    with locked(actor.workspace):
        document = selectors.document(actor, reference)
        selectors.require_review(actor, document, "set a baseline")
        move_baseline(actor, document, snapshot(document, number).number)
    return document


def set_lock(actor: Actor, reference: str, entry_id: str, *, lock: bool) -> Document:
    with locked(actor.workspace):
        document = selectors.document(actor, reference)
        actor.require_admin("lock or unlock an entry")
        entry = selectors.entry(actor, document, entry_id)
        if entry.locked != lock:
            entry.locked = lock
            entry.save(update_fields=["locked"])
            trials.save_changed(actor, document)
            event = events.ENTRY_LOCKED if lock else events.ENTRY_UNLOCKED
            event.record(actor, document.id, document=document.id, entry=entry.id)
    return document


def revoke(actor: Actor, reference: str, entry_id: str, reason: str) -> Document:
    """Take an entry out at once and for good: no rollback brings back its present words."""
    with locked(actor.workspace):
        document = selectors.document(actor, reference)
        selectors.require_review(actor, document, "revoke an entry")
        entry = selectors.entry(actor, document, entry_id)
        if entry.locked:
            actor.require_admin("revoke a locked entry")
        if entry.revoked_at:
            raise Conflict("This entry has already been revoked.")
        live = snapshot(document).entries

        with beside("reason"):
            entry.revocation_reason = clean_note(reason, "A reason")
        entry.revoked_at = timezone.now()
        entry.save(update_fields=["revoked_at", "revocation_reason"])
        wording = next((each.revision for each in live if each.id == entry.id), "")
        ledger.append("revocation", actor.workspace_id, entry=entry.id, wording=wording)
        events.ENTRY_REVOKED.record(actor, document.id, document=document.id, entry=entry.id)
        removal = [
            Change(Op.REMOVE, each.id, each.revision) for each in live if each.id == entry.id
        ]
        if removal:
            remaining = merge(Kind(document.kind), live, removal).entries
            publish(actor, document, remaining, source=entry.id)
        else:
            trials.save_changed(actor, document)
    return document


def limit_reviewer(actor: Actor, username: str, references: Iterable[str] | None) -> None:
    """Limit a reviewer to these documents, or with None let them review all."""
    actor.require_admin("choose a reviewer's documents")
    with locked(actor.workspace):
        member = people.member(actor, username)
        chosen = {selectors.document(actor, reference) for reference in references or ()}
        if (references is not None, chosen) == (
            member.limited,
            set(selectors.granted_to(actor, member)),
        ):
            return
        DocumentGrant.objects.filter(
            user=member.user, content_object__workspace=actor.workspace
        ).delete()
        for document in chosen:
            assign_perm(REVIEW_PERMISSION, member.user, document)
        member.limited = references is not None
        member.save(update_fields=["limited"])
        events.REVIEWER_LIMITED.record(
            actor,
            member.user_id,
            limited=member.limited,
            documents=sorted(document.id for document in chosen),
        )
