from governance.learning.experiments import actions
from memory.documents.models import Experiment
from memory.jobs.registry import routine
from memory.workspaces.actors import Actor


@routine("experiments.watch", seconds=20)
def watch() -> None:
    unconcluded = Experiment.objects.filter(evaluation__concluded_at=None)
    for experiment in unconcluded.select_related("document__workspace"):
        actions.watch(Actor.system(experiment.document.workspace), experiment.id)
