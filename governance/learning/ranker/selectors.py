from django.db.models import QuerySet

from governance.drift.permissions import require_overview
from governance.learning.ranker.models import Fit, TrainingExport
from memory.documents.selectors import setting
from memory.errors import NotFound
from memory.formats.settings import Ranker
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent


def agent(actor: Actor, reference: str) -> Agent:
    require_overview(actor)
    return people.agent(actor, reference)


def ranker_of(actor: Actor, whose: Agent) -> Ranker:
    return setting(actor, whose, Ranker) or Ranker()


def latest_fit(whose: Agent) -> Fit | None:
    return Fit.objects.filter(agent=whose).order_by("created_at").last()


def exports(actor: Actor) -> QuerySet[TrainingExport]:
    require_overview(actor)
    return TrainingExport.objects.filter(agent__workspace=actor.workspace).select_related("agent")


def export(actor: Actor, export_id: str) -> TrainingExport:
    found = exports(actor).filter(id=export_id).first()
    if found is None:
        raise NotFound("There is no such export.")
    return found
