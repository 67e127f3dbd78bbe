"""Reads of trials. They are for people: an agent that saw how it is measured could steer by it."""

from django.db.models import QuerySet

from governance.learning.trials import figures
from governance.learning.trials.models import Conclusion
from memory.documents import selectors as documents
from memory.documents.models import Trial
from memory.errors import Forbidden, NotFound
from memory.workspaces.actors import Actor


def trials(actor: Actor) -> QuerySet[Trial]:
    if actor.agent:
        raise Forbidden("Trials are for people. Use a person's token.")
    found = Trial.objects.filter(document__in=documents.documents(actor, with_retired=True))
    related = found.select_related("document__workspace", "candidate__parent", "conclusion")
    return related.defer("candidate__layout", "candidate__parent__layout")


def trial(actor: Actor, trial_id: str) -> Trial:
    found = trials(actor).filter(id=trial_id).first()
    if found is None:
        raise NotFound("There is no such trial.")
    return found


def conclusion_of(found: Trial) -> Conclusion:
    return getattr(found, "conclusion", None) or Conclusion(trial_id=found.id)


def figures_of(found: Trial) -> list[dict[str, object]]:
    """As they stand, or as they stood when it was concluded."""
    return conclusion_of(found).figures or figures.figures_of(found, figures.metrics_of(found))
