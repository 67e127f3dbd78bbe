"""Reads about one person, for compliance members."""

from typing import Any

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet

from audit.models import Event
from governance.compliance import events
from memory.documents.models import Document
from memory.errors import Forbidden, NotFound
from memory.records.models import Record, Scope
from memory.runs.models import Checkpoint, Run
from memory.workspaces import events as workspace_events
from memory.workspaces.actors import Actor
from memory.workspaces.models import Identifier, Subject

_LOOKS = (workspace_events.SUBJECT_VIEWED, events.REQUEST_PREVIEWED, events.REQUEST_DOWNLOADED)


def require_officer(actor: Actor) -> None:
    if not actor.is_compliance:
        raise Forbidden("Only a compliance member may handle privacy requests and redactions.")


def person(actor: Actor, subject_id: str) -> Subject:
    found = actor.workspace.subjects.filter(id=subject_id).first() if actor.is_compliance else None
    if found is None:
        raise NotFound("There is no such person.")
    return found


def is_known(subject: OuterRef) -> Q:
    """As against one who exists only because an officer typed an id."""
    tagged = (model.objects.filter(subject=subject) for model in (Scope, Run, Document))
    reported = Identifier.objects.filter(subject=subject, reporter__startswith="agt_")
    return Q(*map(Exists, [*tagged, reported]), _connector=Q.OR)


def records_held(subject: Subject) -> QuerySet[Any, Any]:
    theirs = Record.objects.filter(scope__subject=subject).values("scope__agent__name", "kind")
    return theirs.annotate(count=Count("id"), last=Max("created_at")).order_by(
        "scope__agent__name", "kind"
    )


def checkpoints_held(subject: Subject) -> int:
    return Checkpoint.objects.filter(run__subject=subject).count()


def lookers(subject: Subject) -> QuerySet[Any, Any]:
    """Who has been shown their data, by the events that are not archived yet."""
    about = [subject.id, *subject.requests.values_list("id", flat=True)]
    looks = Event.objects.filter(target__in=about, name__in=[each.name for each in _LOOKS])
    return looks.values("actor").annotate(count=Count("id"), last=Max("at")).order_by("-last")
