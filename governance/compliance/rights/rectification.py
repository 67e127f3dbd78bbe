"""Rectification: a record is corrected in place, and an entry through the gate."""

from collections import Counter

from audit import ledger
from governance.compliance import events, purge
from governance.compliance.models import RequestStatus, SubjectRequest
from governance.compliance.rights import progress
from governance.compliance.rights.redact import Rewriter, refuse_if_held
from governance.proposals.actions.propose import propose_correction
from governance.proposals.drafts import NoChange
from memory.documents import erase_versions
from memory.documents.models import EntryRevision
from memory.errors import Invalid, Refusal
from memory.records.models import Record
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked


def correctable(actor: Actor, request: SubjectRequest, key: str) -> Record | EntryRevision:
    """The record, or the live text of the entry, that the search found under this id."""
    if request.items.filter(group=key).exists():
        if record := Record.objects.filter(id=key).first():
            refuse_if_held(actor, record)
            return record
        for revision in EntryRevision.objects.filter(entry=key, blob=None).order_by("-id"):
            if erase_versions.is_live(revision):
                return revision
    raise Invalid(f"{key[:60]!r} is not a record or a live entry among this request's items.")


def rectify(actor: Actor, request: SubjectRequest) -> None:
    left: Counter[str] = Counter()
    records, proposals = [], []
    with locked(actor.workspace), Rewriter(actor) as rewriter:
        for key, text in request.corrections.items():
            try:
                found = correctable(actor, request, key)
                if isinstance(found, EntryRevision):
                    proposals.append(propose_correction(actor, found, text).id)
                elif found.text == text:
                    left["already right"] += 1
                else:
                    rewriter.set(found, text=text)
                    events.RECTIFIED.record(actor, found.id, request=request.id)
                    records.append(found.id)
            except NoChange:
                left["already right"] += 1
            except Refusal:
                left["could not be corrected"] += 1
        result = {"corrected": len(records), **left, "proposals": proposals}
        progress.note(request, corrections={}, result=result)
        progress.move(actor, request, RequestStatus.COMPLETED)
        if records:
            ledger.append(request.type, actor.workspace_id, **request.outline, records=records)
            purge.request_purge(actor.workspace_id)
