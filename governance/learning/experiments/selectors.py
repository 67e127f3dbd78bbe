"""Reads of trials. They are for people: an agent that saw how it is measured could steer by it."""

from django.db.models import QuerySet

from governance.learning.experiments import measuring
from governance.learning.experiments.models import Evaluation
from memory.documents import selectors as documents
from memory.documents.models import Experiment
from memory.errors import Forbidden, NotFound
from memory.workspaces.actors import Actor


def experiments(actor: Actor) -> QuerySet[Experiment]:
    if actor.agent:
        raise Forbidden("Trials are for people. Use a person's token.")
    found = Experiment.objects.filter(document__in=documents.documents(actor, with_retired=True))
    related = found.select_related("document__workspace", "candidate__parent", "evaluation")
    return related.defer("candidate__layout", "candidate__parent__layout")


def experiment(actor: Actor, experiment_id: str) -> Experiment:
    found = experiments(actor).filter(id=experiment_id).first()
    if found is None:
        raise NotFound("There is no such trial.")
    return found


def evaluation_of(found: Experiment) -> Evaluation:
    return getattr(found, "evaluation", None) or Evaluation(experiment_id=found.id)


def figures_of(found: Experiment) -> list[dict[str, object]]:
    """As they stand, or as they stood when it was concluded."""
    return evaluation_of(found).figures or measuring.figures_of(found, measuring.metrics_of(found))
