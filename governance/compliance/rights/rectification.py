"""Rectification: a record is corrected in place, and an entry through the gate."""

from collections import Counter

from audit import ledger
from governance.compliance import events, purge
from governance.compliance.models import RequestStatus, SubjectRequest
from governance.compliance.rights import export_lifecycle, offers, progress, scan
from governance.compliance.rights.corrections import corrected_fields, replaced_words
from governance.compliance.rights.redact import Rewriter, refuse_if_held
from governance.proposals.actions.propose import propose_correction
from governance.proposals.drafts import NoChange
from memory.documents import erase_versions
from memory.documents.models import EntryRevision
from memory.errors import Invalid, Refusal
from memory.records.models import Record
from memory.text.mentions.finder import Mentions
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
    wrong: set[str] = set()
    with locked(actor.workspace), Rewriter(actor) as rewriter:
        for key, text in request.corrections.items():
            try:
                found = correctable(actor, request, key)
                if isinstance(found, EntryRevision):
                    proposals.append(propose_correction(actor, found, text).id)
                elif found.text == text:
                    left["already right"] += 1
                else:
                    values, note = corrected_fields(found, text)
                    wrong.update(replaced_words(found.text, text))
                    rewriter.set(found, **values)
                    left.update([note] if note else [])
                    events.RECTIFIED.record(actor, found.id, request=request.id)
                    records.append(found.id)
            except NoChange:
                left["already right"] += 1
            except Refusal:
                left["could not be corrected"] += 1
        result = {"corrected": len(records), **left, "proposals": proposals}
        if elsewhere := _still_saying(request, wrong):
            result["still_said_in"] = elsewhere
        progress.note(request, corrections={}, result=result)
        progress.move(actor, request, RequestStatus.COMPLETED)
        if records:
            ledger.append(request.type, actor.workspace_id, **request.outline, records=records)
            export_lifecycle.withdraw(actor, records, lambda _: [])
            offers.forget_all(actor)
            purge.request_purge(actor.workspace_id)


def _still_saying(request: SubjectRequest, wrong: set[str]) -> list[str]:
    """Their other live records that hold the words which the corrections took out."""
    mentions = Mentions({words: words for words in wrong})
    theirs = Record.objects.filter(scope__subject=request.subject_id).exclude(
        id__in=request.corrections
    )
    pages = scan.in_pages(theirs.servable().values_list("id", "text")) if wrong else ()
    return [key for page in pages for key, text in page if mentions.are_in(text)]
