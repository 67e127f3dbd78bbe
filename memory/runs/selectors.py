"""Reads of runs, limited to what the actor may see."""

from django.db.models import Q, QuerySet

from memory.errors import NotFound
from memory.runs.models import Checkpoint, Run
from memory.workspaces.actors import Actor


def runs(actor: Actor) -> QuerySet[Run]:
    found = actor.workspace.runs.select_related("agent", "subject")
    if actor.agent:
        return found.filter(agent=actor.agent, restricted=False)
    return found if actor.sees_everything else found.none()


def run(actor: Actor, run_id: str, *, lock: bool = False) -> Run:
    found = runs(actor).select_for_update(of=["self"], no_key=True) if lock else runs(actor)
    try:
        return found.get(id=run_id)
    except Run.DoesNotExist:
        raise NotFound("There is no such run.") from None


def checkpoints(actor: Actor) -> QuerySet[Checkpoint]:
    """An agent's own, and those of the runs that were handed to it. People see no blobs."""
    if actor.agent is None:
        return Checkpoint.objects.none()
    theirs = Q(run__agent=actor.agent) | Q(run__handed_to=actor.agent)
    return Checkpoint.objects.filter(theirs, restricted=False, run__restricted=False)


def checkpoint(actor: Actor, checkpoint_id: str) -> Checkpoint:
    found = checkpoints(actor).select_related("run__subject").filter(id=checkpoint_id).first()
    if found is None:
        raise NotFound("There is no such checkpoint.")
    return found
