"""Rectification: a record is corrected in place, and an entry through the gate."""

from collections import Counter

from governance.compliance import events, purging
from governance.compliance.models import RequestStatus, SubjectRequest
from governance.compliance.rights import progress
from governance.compliance.rights.rewriting import Rewriter
from governance.proposals.actions.proposing import propose_correction
from governance.proposals.drafts import NoChange
from memory.documents import erasing
from memory.documents.models import EntryRevision
from memory.errors import Invalid
from memory.records.models import Record
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked


def correctable(request: SubjectRequest, key: str) -> Record | EntryRevision:
    """The record or live entry that the search found under this id."""
    item = request.items.filter(key=key).first()
    if item and (record := Record.objects.filter(id=item.row).first()):
        return record
    revision = item and EntryRevision.objects.filter(id=item.row, blob=None).first()
    if not (revision and erasing.is_live(revision)):
        raise Invalid(f"{key[:60]!r} is not a record or a live entry among this request's items.")
    return revision


def rectify(actor: Actor, request: SubjectRequest) -> None:
    done: Counter[str] = Counter()
    proposals = []
    with locked(actor.workspace), Rewriter(actor) as rewriter:
        for key, text in request.corrections.items():
            try:
                found = correctable(request, key)
                if isinstance(found, Record):
                    rewriter.set(found, text=text)
                    events.RECTIFIED.record(actor, found.id, request=request.id)
                    done["corrected"] += 1
                else:
                    proposals.append(propose_correction(actor, found, text).id)
            except NoChange:
                done["already right"] += 1
            except Invalid:
                done["gone or changed meanwhile"] += 1
        request.corrections, request.result = {}, {**done, "proposals": proposals}
        progress.move(actor, request, RequestStatus.COMPLETED)
        if done["corrected"]:
            purging.request_purge(actor.workspace_id)
