from django.utils import timezone

from governance.proposals import events
from governance.proposals.models import Pause
from memory.errors import Conflict, Forbidden
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked


def resume(actor: Actor, agent_name: str) -> None:
    if not (actor.member and actor.reviews_everything):
        raise Forbidden("Only a reviewer of all documents may resume a paused agent.")
    with locked(actor.workspace):
        agent = people.agent(actor, agent_name)
        if not Pause.objects.filter(agent=agent, resumed_at=None).update(resumed_at=timezone.now()):
            raise Conflict(f"{agent} is not paused.")
        events.UNPAUSED.record(actor, agent.id)
