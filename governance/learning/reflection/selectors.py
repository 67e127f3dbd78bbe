"""Reads for reflection. Every episode that it clusters or sends comes through ``episodes``."""

from django.db.models import QuerySet

from governance.drift.permissions import require_overview
from governance.learning.reflection.models import Drafted, Origin, Reflection, Schedule
from governance.proposals.models import OPEN, Status
from memory.errors import NotFound
from memory.records import selectors as records
from memory.records.models import Record, RecordKind
from memory.workspaces import selectors as people
from memory.workspaces.actors import SYSTEM, Actor
from memory.workspaces.models import Agent


def agent(actor: Actor, name: str) -> Agent:
    found = people.agent(actor, name)
    require_overview(actor)
    return found


def episodes(actor: Actor, agent: Agent) -> QuerySet[Record]:
    """Only those that the agent itself could be served, the newest first."""
    own = records.records(actor).filter(scope__agent=agent, kind=RecordKind.EPISODE)
    return own.servable().order_by("-id")


def reflections(actor: Actor, name: str) -> QuerySet[Reflection]:
    found = agent(actor, name).reflections.order_by("-id")
    return found.prefetch_related("drafted__proposal__current")


def reflection(actor: Actor, name: str, reflection_id: str) -> Reflection:
    found = reflections(actor, name).filter(id=reflection_id).first()
    if found is None:
        raise NotFound("There is no such reflection.")
    return found


def schedule(agent: Agent) -> Schedule | None:
    return Schedule.objects.filter(agent=agent).first()


def open_drafts(actor: Actor) -> QuerySet[Drafted]:
    return Drafted.objects.filter(proposal__workspace=actor.workspace, proposal__status__in=OPEN)


def blocked_drafts() -> QuerySet[Drafted]:
    """In every workspace: the model's drafts that failed a check, and that no person has edited."""
    return Drafted.objects.filter(
        origin=Origin.MODEL,
        proposal__status=Status.BLOCKED,
        proposal__current__author=SYSTEM,
        reflection__agent__suspended_at=None,
    ).select_related("proposal__current", "reflection__agent__workspace")
