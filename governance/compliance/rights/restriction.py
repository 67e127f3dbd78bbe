"""Restriction: the data is kept, and never served."""

from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from audit.registry import DECLARATIONS
from governance.compliance import events
from governance.compliance.models import Item, RequestStatus, RequestType, SubjectRequest
from governance.compliance.rights import progress, receipts, scan, search
from governance.proposals.oversight.rereads import ask_to_reread
from memory.documents import erase_versions
from memory.documents.models import Entry, EntryRevision
from memory.records import scopes
from memory.records.models import Record
from memory.runs.models import Checkpoint, Run
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked, needs_lock, stop_writers
from memory.workspaces.models import Subject

#: For each kind of item that is ever served, the model whose ``restricted`` keeps it back.
#: That row's id is the item's group.
_FLAGGED: dict[str, type[Any]] = {
    Record._meta.label: Record,
    Run._meta.label: Run,
    Checkpoint._meta.label: Checkpoint,
    EntryRevision._meta.label: Entry,
}


def restrict(actor: Actor, request: SubjectRequest) -> None:
    stop_serving_subject(actor, request.subject)
    identifiers = search.refresh(request)
    served = request.items.filter(included=True, model__in=_FLAGGED)
    for items in progress.working_through(request, "Restricting", served.filter(outcome="")):
        with locked(actor.workspace):
            groups = sorted({item.group for item in items})
            _set(actor, _FLAGGED[items[0].model].objects.filter(id__in=groups), restricted=True)
            progress.settle(items, "restricted")
            events.RESTRICTED.record(actor, request.id, items=groups)
    with locked(actor.workspace):
        count = served.values("group").distinct().count()
        progress.note(request, result={"restricted": count} | receipts.scope_of(identifiers))
        progress.move(actor, request, RequestStatus.COMPLETED)


def stop_serving_subject(actor: Actor, subject: Subject) -> None:
    """At once, and for what is written about them from now on too."""
    with locked(actor.workspace):
        stop_writers(actor.workspace_id)
        Subject.objects.filter(id=subject.id, restricted_at=None).update(
            restricted_at=timezone.now()
        )
        _set(actor, Record.objects.filter(scope__in=subject.scopes.all()), restricted=True)
        _set(actor, subject.runs.all(), restricted=True)


@needs_lock
def lift(actor: Actor, request: SubjectRequest) -> None:
    """Serve again what no other request keeps back."""
    request.ends_at = timezone.now()
    request.save(update_fields=["ends_at"])
    under_way = Q(status__in=[RequestStatus.RUNNING, RequestStatus.FAILED])
    in_force = actor.workspace.subject_requests.filter(
        under_way | Q(status=RequestStatus.COMPLETED, type=RequestType.RESTRICTION),
        type__in=[RequestType.RESTRICTION, RequestType.ERASURE],
        ends_at=None,
    )
    subjects = actor.workspace.subjects
    if not in_force.filter(subject=request.subject_id).exists():
        subjects.filter(id=request.subject_id, erased_at=None).update(restricted_at=None)
    for other in in_force.exclude(under_way):
        # What has since been derived from a restricted record is restricted too.
        search.add_derived_records(other)

    covered = Item.objects.filter(request__in=in_force, included=True).values("group")
    for model in _FLAGGED.values():
        theirs = {f"{DECLARATIONS[model].subject}__in": subjects.exclude(restricted_at=None)}
        flagged = scan.stored(DECLARATIONS[model], actor.workspace_id).filter(restricted=True)
        _set(actor, flagged.exclude(id__in=covered).exclude(**theirs), restricted=False)
    events.RESTRICTION_LIFTED.record(actor, request.id)


def _set(actor: Actor, rows: QuerySet[Any], *, restricted: bool) -> None:
    stop_writers(actor.workspace_id)
    changing = rows.exclude(restricted=restricted)
    if rows.model is Record:
        with scopes.changing(set(changing.values_list("scope", flat=True).distinct())) as held:
            for scope in held.values():
                changing.filter(scope=scope).update(restricted=restricted, changed=scope.tick())
    elif rows.model is Entry:
        for entry in changing.select_related("document"):
            is_live = erase_versions.set_restricted(actor, entry, restricted)
            if restricted and is_live and not entry.document.subject_id:
                ask_to_reread(actor, entry, "restricted")
    else:
        changing.update(restricted=restricted)
