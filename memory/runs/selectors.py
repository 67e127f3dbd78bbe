"""Reads of runs, limited to what the actor may see."""

from django.db.models import Q, QuerySet

from memory.errors import Forbidden, NotFound
from memory.runs.models import Checkpoint, Run
from memory.runs.thread_models import ThreadPart
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent
from memory.workspaces.prepared import Prepared


def runs(actor: Actor) -> QuerySet[Run]:
    found = actor.workspace.runs.all()
    if actor.agent:
        return _seen(found, actor.agent.id)
    return _seen(found) if actor.sees_everything else found.none()


def run(actor: Actor, run_id: str, *, lock: bool = False) -> Run:
    if actor.agent or actor.sees_everything:
        owner = [actor.agent.id] if actor.agent else []
        for found in _run(run_id, actor.workspace_id, *owner, lock=lock):
            found.workspace = actor.workspace
            return found
    raise NotFound("There is no such run.")


@Prepared
def _run(run_id: str, workspace: str, *agent: str, lock: bool) -> QuerySet[Run]:
    found = _seen(Run.objects.filter(id=run_id, workspace=workspace), *agent)
    return found.select_for_update(of=["self"], no_key=True) if lock else found


def _seen(found: QuerySet[Run], agent: str | None = None) -> QuerySet[Run]:
    found = found.select_related("agent", "subject")
    return found if agent is None else found.filter(agent=agent, restricted=False)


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


def thread_keeper(actor: Actor) -> Agent:
    if actor.agent is None:
        raise Forbidden("Only an agent keeps threads.")
    return actor.agent


def thread_parts(actor: Actor, subject: str | None) -> QuerySet[ThreadPart]:
    """Of exactly this subject: unlike a record, a thread with no subject is not everyone's."""
    theirs = runs(actor).filter(agent=thread_keeper(actor))
    theirs = theirs.filter(Q(subject=None) if subject is None else Q(subject__external_id=subject))
    return ThreadPart.objects.filter(checkpoint__run__in=theirs, checkpoint__restricted=False)
