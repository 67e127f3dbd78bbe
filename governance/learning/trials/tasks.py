import logging

from governance.learning.trials import actions
from memory.documents.models import Trial
from memory.jobs.registry import routine
from memory.workspaces.actors import Actor

logger = logging.getLogger("governance.learning.experiments.tasks")


@routine("experiments.watch", seconds=20)
def watch() -> None:
    unconcluded = Trial.objects.filter(conclusion__concluded_at=None)
    for trial in unconcluded.select_related("document__workspace"):
        try:
            actions.watch(Actor.system(trial.document.workspace), trial.id)
        except Exception:
            # One trial's trouble must not leave the others without their guards.
            if unconcluded.filter(id=trial.id).exists():
                logger.exception("The trial %s could not be looked at.", trial.id)
