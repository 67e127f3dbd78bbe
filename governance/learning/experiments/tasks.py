import logging

from governance.learning.experiments import actions
from memory.documents.models import Experiment
from memory.jobs.registry import routine
from memory.workspaces.actors import Actor

logger = logging.getLogger(__name__)


@routine("experiments.watch", seconds=20)
def watch() -> None:
    unconcluded = Experiment.objects.filter(evaluation__concluded_at=None)
    for experiment in unconcluded.select_related("document__workspace"):
        try:
            actions.watch(Actor.system(experiment.document.workspace), experiment.id)
        except Exception:
            # One trial's trouble must not leave the others without their guards.
            if unconcluded.filter(id=experiment.id).exists():
                logger.exception("The trial %s could not be looked at.", experiment.id)
