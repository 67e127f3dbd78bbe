"""Erasing a subject. Each step can be run again, so a crash only delays it."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from django.db.models import F, Model, Q
from django.utils import timezone

from governance.compliance import events, purge
from governance.compliance.models import Item, RequestStatus, SubjectRequest, Why
from governance.compliance.rights import (
    export_lifecycle,
    offers,
    progress,
    receipts,
    restriction,
    scan,
    search,
    traces,
)
from governance.compliance.rights.identifiers import Identifiers
from governance.compliance.rights.redact import Cutter, Rewriter, is_left_in
from governance.proposals.gate.after_redaction import check_again
from governance.proposals.models import Proposal, StoredChange
from governance.proposals.oversight.rereads import ask_to_reread
from memory import limits
from memory.documents import erase_versions
from memory.documents.models import Document, EntryRevision, new_stamp
from memory.records import scopes
from memory.records.models import Record
from memory.runs.models import Checkpoint, Run
from memory.text.mentions.distinctiveness import Grade
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked, needs_lock, stop_writers

#: What is deleted, taking along the rows that belong to it. Other rows are redacted.
_DELETED_WHOLE = (
    Q(why=Why.TAGGED, group=F("key"))
    | Q(why=Why.DERIVED, model=Record._meta.label)
    # A checkpoint is opaque, so no word can be cut out of one.
    | Q(model=Checkpoint._meta.label)
)
#: Data can arrive while a pass is under way, so passes repeat until one finds nothing.
MOST_PASSES = 3
ERASED = "[erased]"
_NOTES = ("detail", "extension_reason", "identity_note")


def erase(actor: Actor, request: SubjectRequest, *, is_replay: bool = False) -> None:
    restriction.stop_serving_subject(actor, request.subject)
    since = None
    for _ in range(MOST_PASSES):
        began = _between_writes(actor)
        identifiers, since = search.refresh(request, since), began
        if not _work_off(actor, identifiers):
            break

    with locked(actor.workspace):
        stop_writers(actor.workspace_id)
        _delete_latecomers(actor, identifiers)
        altered = request.items.filter(outcome__in=["deleted", "redacted"]).values("key")
        export_lifecycle.withdraw(actor, altered, identifiers.finder(), of=request.subject)
        offers.forget_all(actor)
        purge.request_purge(actor.workspace_id)
        if residue := request.items.filter(outcome="residue"):
            progress.move(actor, request, RequestStatus.FAILED, receipts.about_residue(residue))
            return
        telling = [each.text for each in identifiers.counting if each.grade is not Grade.ORDINARY]
        result = receipts.tally(identifiers, began) | {"after_restore": is_replay}
        progress.note(request, result=result, traces=traces.traces_of(actor.workspace, telling))
        request.items.all().delete()
        _forget(actor, identifiers)
        progress.move(actor, request, RequestStatus.PURGING)


def _between_writes(actor: Actor) -> datetime:
    """A moment before which all writes have committed, and after which all are dated later."""
    with locked(actor.workspace):
        stop_writers(actor.workspace_id)
        return timezone.now()


@needs_lock
def delete_rows(actor: Actor, label: str, ids: Collection[str]) -> None:
    stop_writers(actor.workspace_id)
    found = scan.declaration_of(label).model._default_manager.filter(pk__in=ids)
    if found.model is Record:
        with scopes.changing(set(found.values_list("scope", flat=True))) as changed:
            found.only("pk").delete()
            for scope in changed.values():
                scope.stamp = new_stamp()
    elif found.model is Document:
        proposals = Proposal.objects.filter(document__in=ids).values_list("id", flat=True)
        _empty_replies(actor, "id", list(proposals))
        for document in Document.objects.filter(id__in=ids):
            erase_versions.erase(actor, document)
    else:
        _empty_replies(actor, "run" if found.model is Run else "id", ids)
        found.only("pk").delete()


def _empty_replies(actor: Actor, field: str, ids: Collection[str]) -> None:
    """The row stays, or a request that is sent again would be carried out again."""
    about_them = actor.workspace.stored_replies.filter(**{f"body__{field}__in": ids})
    about_them.update(body={"erased": True})


def _work_off(actor: Actor, identifiers: Identifiers) -> bool:
    """Deal with what the search found, and say whether there was anything."""
    request = identifiers.request
    waiting = request.items.filter(outcome="", included=True)
    if not waiting.exists():
        return False

    _delete_whole(actor, request)
    for items in progress.working_through(request, "Redacting", waiting, size=50):
        with locked(actor.workspace), Rewriter(actor) as rewriter:
            # An entry may have been locked since the search.
            identifiers.forget_locks()
            outcomes = defaultdict(list)
            rows = _rows_of(items)
            for item in _without_held(actor, items):
                cutter = Cutter(identifiers.finder(item.group, item.owner), salt=request.salt)
                outcomes[_redact(rewriter, cutter, item, rows.get(item.row))].append(item)
            for outcome, settled in outcomes.items():
                _settle(actor, request, settled, outcome)
    return True


def _delete_whole(actor: Actor, request: SubjectRequest) -> None:
    waiting = request.items.filter(_DELETED_WHOLE, outcome="", included=True)
    for items in progress.working_through(request, "Deleting", waiting):
        with locked(actor.workspace):
            if free := _without_held(actor, items):
                delete_rows(actor, free[0].model, [item.row for item in free])
                _settle(actor, request, free, "deleted")


def _without_held(actor: Actor, items: list[Item]) -> list[Item]:
    """Asked for each batch, as a hold can be placed on someone else at any moment."""
    owners = actor.workspace.subjects.filter(id__in={item.owner for item in items})
    held = set(owners.exclude(held_at=None).values_list("id", flat=True))
    progress.settle([item for item in items if item.owner in held], "held")
    return [item for item in items if item.owner not in held]


def _rows_of(items: list[Item]) -> dict[str, Model]:
    found = scan.declaration_of(items[0].model).model._default_manager.all()
    if found.model is not Record:
        # A record is locked through its scope, which its writers take first.
        found = found.select_for_update(no_key=True)
    return {str(row.pk): row for row in found.filter(pk__in=[item.row for item in items])}


def _redact(rewriter: Rewriter, cutter: Cutter, item: Item, row: Model | None) -> str:
    if row is None:
        # It went with the run, document or proposal that it belonged to.
        return "deleted"
    is_cut = rewriter.cut(row, cutter)
    if is_left_in(row, cutter):
        return "residue"
    if is_cut:
        return "redacted"
    if item.why != Why.DERIVED:
        return "unchanged"
    if isinstance(row, EntryRevision) and erase_versions.is_live(row):
        ask_to_reread(rewriter.actor, row.entry, "derived")
        return "for review"
    if isinstance(row, StoredChange) and check_again(rewriter.actor, row.revision):
        return "for review"
    return "history"


def _settle(actor: Actor, request: SubjectRequest, items: list[Item], outcome: str) -> None:
    progress.settle(items, outcome)
    if outcome in ("deleted", "redacted"):
        events.ERASED.record(actor, request.id, how=outcome, items=[item.key for item in items])


def _delete_latecomers(actor: Actor, identifiers: Identifiers) -> None:
    """An agent that is still talking to them outruns any number of passes. Now it has to wait."""
    request = identifiers.request
    search.add_tagged(identifiers)
    _delete_whole(actor, request)
    # What belonged to those has gone with them.
    request.items.filter(why=Why.TAGGED, outcome="", included=True).update(outcome="deleted")


def _forget(actor: Actor, identifiers: Identifiers) -> None:
    """The subject's row stays, nameless, for the register and for whatever the officer kept."""
    subject, naming = identifiers.request.subject, Cutter(identifiers.finder())
    _empty_replies(actor, "id", [subject.id])
    subject.identifiers.all().delete()
    subject.scopes.filter(records=None).delete()
    subject.external_id, subject.erased_at = f"erased {subject.id}", timezone.now()
    subject.save(update_fields=["external_id", "erased_at"])
    # Notes on the case are about them too, and can hold what no identifier would find.
    subject.holds.update(reason=ERASED)
    for request in subject.requests.all():
        notes = {name: ERASED for name in _NOTES if getattr(request, name)}
        reference = naming.text(request.reference)[: limits.NAME_CHARACTERS]
        subject.requests.filter(id=request.id).update(
            corrections={}, offers=[], withheld=[], reference=reference, **notes
        )
