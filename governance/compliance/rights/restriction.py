"""Restriction: the data is kept, and never served."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from governance.compliance import events
from governance.compliance.models import Item, RequestStatus, RequestType, SubjectRequest
from governance.compliance.rights import progress, scanning, search
from governance.proposals.actions.aftermath import ask_for_second_look
from memory.documents import erasing
from memory.documents.models import EntryRevision
from memory.records import scopes
from memory.records.models import Record, Scope
from memory.runs.models import Checkpoint, Run
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import Subject

#: What is ever served to an agent.
_SERVED = [model._meta.label for model in (Record, EntryRevision, Run, Checkpoint)]


def restrict(actor: Actor, request: SubjectRequest) -> None:
    stop_serving_subject(actor, request.subject)
    progress.begin(request, "Searching")
    search.refresh(request)
    waiting = request.items.filter(outcome="", included=True, model__in=_SERVED)
    for items in progress.working_through(request, "Restricting", waiting):
        with locked(actor.workspace):
            _set(actor, items[0].model, [item.row for item in items], restricted=True)
            progress.settle(items, "restricted")
            events.RESTRICTED.record(actor, request.id, items=[item.key for item in items])
    with locked(actor.workspace):
        request.result = {"restricted": request.items.filter(outcome="restricted").count()}
        progress.move(actor, request, RequestStatus.COMPLETED)


def lift(actor: Actor, request: SubjectRequest) -> None:
    """Serve again what no other restriction covers. The caller holds the workspace's lock."""
    request.ends_at = timezone.now()
    request.save(update_fields=["ends_at"])
    in_force = actor.workspace.subject_requests.filter(
        type=RequestType.RESTRICTION,
        ends_at=None,
        status__in=[RequestStatus.RUNNING, RequestStatus.COMPLETED],
    )
    subject = request.subject
    if not subject.erased_at and not in_force.filter(subject=subject).exists():
        _set_subject(subject, restricted=False)
    covered = Item.objects.filter(request__in=in_force, outcome="restricted")
    still_restricted = actor.workspace.subjects.exclude(restricted_at=None).values("id")
    for label in _SERVED:
        declaration = scanning.declaration_of(label)
        stored = scanning.stored(declaration, actor.workspace_id)
        free = stored.filter(
            **{"entry__restricted" if label == EntryRevision._meta.label else "restricted": True}
        )
        free = free.exclude(pk__in=covered.filter(model=label).values("row"))
        free = free.exclude(**{f"{declaration.subject}__in": still_restricted})
        if label == EntryRevision._meta.label:
            free = free.exclude(entry__revisions__in=covered.filter(model=label).values("row"))
        for page in scanning.in_pages(free.values_list("pk")):
            _set(actor, label, [pk for (pk,) in page], restricted=False)
    events.RESTRICTION_LIFTED.record(actor, request.id)


def stop_serving_subject(actor: Actor, subject: Subject) -> None:
    """At once, and for what is written about them from now on too."""
    with locked(actor.workspace):
        _set_subject(subject, restricted=True)
        _set_records(Record.objects.filter(scope__in=subject.scopes.all()), restricted=True)
        subject.runs.update(restricted=True)


def _set_subject(subject: Subject, *, restricted: bool) -> None:
    subject.restricted_at = (subject.restricted_at or timezone.now()) if restricted else None
    subject.save(update_fields=["restricted_at"])


def _set(actor: Actor, label: str, ids: list[str], *, restricted: bool) -> None:
    if label == Record._meta.label:
        _set_records(Record.objects.filter(id__in=ids), restricted=restricted)
    elif label == EntryRevision._meta.label:
        for revision in EntryRevision.objects.filter(id__in=ids).select_related("entry__document"):
            entry = revision.entry
            if (
                erasing.set_restricted(entry, restricted)
                and restricted
                and not entry.document.subject_id
            ):
                ask_for_second_look(actor, entry, "restricted")
    else:
        scanning.declaration_of(label).model._default_manager.filter(pk__in=ids).update(
            restricted=restricted
        )


@transaction.atomic
def _set_records(records: QuerySet[Record], *, restricted: bool) -> None:
    changing = records.exclude(restricted=restricted)
    locked_scopes: dict[str, Scope]
    with scopes.changing(set(changing.values_list("scope", flat=True).distinct())) as locked_scopes:
        for scope in locked_scopes.values():
            changing.filter(scope=scope).update(restricted=restricted, changed=scope.tick())
