"""Erasing a subject. Each step can be run again, so a crash only delays it."""

from collections import Counter, defaultdict
from collections.abc import Collection

from django.db.models import Count, F, Model, Q
from django.utils import timezone

from governance.compliance import disclosures, events, purge
from governance.compliance.models import Item, RequestStatus, SubjectRequest, Why
from governance.compliance.rights import (
    export_lifecycle,
    item_groups,
    progress,
    restriction,
    scan,
    search,
    traces,
)
from governance.compliance.rights.redact import Cutter, Rewriter
from governance.proposals.gate.after_redaction import check_again
from governance.proposals.models import Proposal, StoredChange
from governance.proposals.oversight.rereads import ask_to_reread
from memory.documents import erase_versions
from memory.documents.models import Document, EntryRevision, new_stamp
from memory.records import scopes
from memory.records.models import Record
from memory.runs.models import Checkpoint, Run
from memory.text.detectors.mentions import Mentions
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked, needs_lock

#: What is deleted, taking along the rows that belong to it. Other rows are redacted.
_DELETED_WHOLE = (
    Q(why=Why.TAGGED, group=F("key"))
    | Q(why=Why.DERIVED, model=Record._meta.label)
    # A checkpoint is opaque, so no word can be cut out of one.
    | Q(model=Checkpoint._meta.label)
)
#: Data can arrive while a pass is under way, so passes repeat until one finds nothing.
MOST_PASSES = 3


def erase(actor: Actor, request: SubjectRequest) -> None:
    identifiers = search.chosen_identifiers(request)
    mentions = Mentions(identifiers)
    restriction.stop_serving_subject(actor, request.subject)
    for _ in range(MOST_PASSES):
        search.refresh(request)
        if not _work_off(actor, request, Cutter(mentions.find, salt=request.salt)):
            break

    with locked(actor.workspace):
        progress.note(request, traces=traces.traces_of(actor.workspace, identifiers.values()))
        _delete_latecomers(actor, request)
        altered = request.items.filter(outcome__in=["deleted", "redacted"]).values("key")
        export_lifecycle.withdraw(actor, altered, mentions.find, of=request.subject)
        progress.note(request, result=_tally(request))
        request.items.all().delete()
        _forget(request)
        progress.move(actor, request, RequestStatus.PURGING)
        purge.request_purge(actor.workspace_id)


@needs_lock
def delete_rows(actor: Actor, label: str, ids: Collection[str]) -> None:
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


def _work_off(actor: Actor, request: SubjectRequest, cutter: Cutter) -> bool:
    """Deal with what the search found, and say whether there was anything."""
    waiting = request.items.filter(outcome="", included=True)
    if not waiting.exists():
        return False

    for items in progress.working_through(request, "Deleting", waiting.filter(_DELETED_WHOLE)):
        with locked(actor.workspace):
            if free := _without_held(actor, items):
                delete_rows(actor, free[0].model, [item.row for item in free])
                _settle(actor, request, free, "deleted")

    for items in progress.working_through(request, "Redacting", waiting, size=50):
        with locked(actor.workspace), Rewriter(actor) as rewriter:
            outcomes = defaultdict(list)
            rows = _rows_of(items)
            for item in _without_held(actor, items):
                outcomes[_redact(rewriter, cutter, item, rows.get(item.row))].append(item)
            for outcome, settled in outcomes.items():
                _settle(actor, request, settled, outcome)
    return True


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
    if rewriter.cut(row, cutter):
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


def _delete_latecomers(actor: Actor, request: SubjectRequest) -> None:
    """An agent that is still talking to them outruns any number of passes."""
    scopes_of_theirs = request.subject.scopes.values_list("id", flat=True)
    with scopes.changing(list(scopes_of_theirs)):
        for found in (Record.objects.filter(scope__in=scopes_of_theirs), request.subject.runs):
            label = found.model._meta.label
            late = found.exclude(id__in=request.items.filter(model=label).values("row"))
            for page in scan.in_pages(late.values_list("id")):
                delete_rows(actor, label, [pk for (pk,) in page])
                items = [Item(request=request, key=pk, model=label) for (pk,) in page]
                _settle(actor, request, Item.objects.bulk_create(items), "deleted")


def _tally(request: SubjectRequest) -> dict[str, object]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for model, outcome, count in request.items.values_list("model", "outcome").annotate(
        Count("id")
    ):
        counts[outcome or "excluded"][item_groups.row_noun(model)] += count
    kept = request.items.filter(Q(outcome="held") | Q(included=False))
    identifiers = {each.id for each in search.identifiers_of(request.subject)}
    return {
        "counts": counts,
        "kept": list(kept.values_list("group", flat=True).distinct()),
        "identifiers_excluded": len(identifiers.intersection(request.excluded)),
        "disclosures": disclosures.concerning(request),
        "erased_at": timezone.now().isoformat(),
    }


def _forget(request: SubjectRequest) -> None:
    """The subject's row stays, nameless, for the register and for whatever the officer kept."""
    subject = request.subject
    subject.identifiers.all().delete()
    subject.external_id, subject.erased_at = f"erased {subject.id}", timezone.now()
    subject.save(update_fields=["external_id", "erased_at"])
    subject.requests.update(corrections={})
