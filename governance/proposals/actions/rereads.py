from django.utils import timezone

from governance.proposals import (
    events,
    selectors,
)
from governance.proposals.models import Reread
from memory.documents import selectors as documents
from memory.errors import NotFound
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked


def close_reread(actor: Actor, reread_id: str) -> Reread:
    with locked(actor.workspace):
        reread = selectors.rereads(actor).filter(id=reread_id).first()
        if reread is None:
            raise NotFound("Nothing waits to be read again there.")
        document = reread.entry.document
        documents.require_review(actor, document, "say that an entry is still right")
        reread.closed_at = timezone.now()
        reread.save(update_fields=["closed_at"])
        events.REREAD.record(actor, document.id, document=document.id, entry=reread.entry_id)
    return reread
