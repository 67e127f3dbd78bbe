"""Asking reviewers to read a live entry again, after compliance work has touched it."""

from governance.proposals import (
    events,
)
from governance.proposals.models import Reread
from memory.documents.models import Entry
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock


@needs_lock
def ask_to_reread(actor: Actor, entry: Entry, why: str) -> None:
    """Taking words out of a rule can weaken it, so reviewers are asked to read the result."""
    _, is_new = Reread.objects.get_or_create(entry=entry, why=why, closed_at=None)
    if is_new:
        events.REREAD_ASKED.record(
            actor, entry.document_id, document=entry.document_id, entry=entry.id
        )
