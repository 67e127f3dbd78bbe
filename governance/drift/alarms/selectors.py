"""Reads of alarms, limited to what the actor may see."""

from django.db.models import Q, QuerySet

from governance.drift.models import Alarm, AlarmKind
from memory.documents.models import Document
from memory.documents.selectors import documents
from memory.errors import NotFound
from memory.workspaces.actors import Actor


def alarms(actor: Actor) -> QuerySet[Alarm]:
    found = actor.workspace.alarms.select_related("agent", "document", "proposal").order_by("-id")
    if actor.agent:
        return found.none()
    return found if actor.sees_everything else found.filter(document__in=documents(actor))


def active(actor: Actor) -> QuerySet[Alarm]:
    return alarms(actor).filter(cleared_at=None)


def unanswered(actor: Actor) -> QuerySet[Alarm]:
    return active(actor).filter(acknowledged_at=None)


def against(actor: Actor, document: Document, number: int) -> Alarm | None:
    """That this version made outcomes worse, or an earlier one whose alarm still stands."""
    worse = alarms(actor).filter(document=document, kind=AlarmKind.WORSE)
    its_own = Q(figures__version=number)
    return worse.filter(its_own | Q(figures__version__lt=number, cleared_at=None)).first()


def alarm(actor: Actor, alarm_id: str) -> Alarm:
    found = alarms(actor).filter(id=alarm_id).first()
    if found is None:
        raise NotFound("There is no such alarm.")
    return found
