"""Locking and revoking an entry, along with what that means for proposals that touch it."""

from governance.proposals.gate import lifecycle, merge_queue, reassess
from memory.documents import actions as documents
from memory.documents.models import Document
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked


def revoke(actor: Actor, reference: str, entry_id: str, reason: str) -> Document:
    with locked(actor.workspace):
        document = documents.revoke(actor, reference, entry_id, reason)
        # Not only those that touch it: a rollback may hold its words under another id.
        lifecycle.mark_conflicts(actor, document)
        merge_queue.advance(actor, document)
    return document


def set_lock(actor: Actor, reference: str, entry_id: str, *, lock: bool) -> Document:
    with locked(actor.workspace):
        document = documents.set_lock(actor, reference, entry_id, lock=lock)
        reassess.after_lock(actor, document, entry_id)
    return document
