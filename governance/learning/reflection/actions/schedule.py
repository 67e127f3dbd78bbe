"""Asking for a pass, now or on a schedule."""

from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from governance.learning.reflection import events, selectors
from governance.learning.reflection.models import Progress, Reflection, Schedule
from memory.errors import Conflict, Forbidden, Invalid, NotFound
from memory.jobs.queue import enqueue
from memory.workspaces.actors import SYSTEM, Actor
from memory.workspaces.locking import locked

MOST_HOURS = 24 * 30


def start(actor: Actor, name: str) -> Reflection:
    """If a pass is under way, this gives that one."""
    with locked(actor.workspace):
        agent = selectors.agent(actor, name)
        if not (actor.reviews_everything or actor.id == SYSTEM):
            raise Forbidden("Only a reviewer may start a reflection.")
        if agent.suspended_at:
            raise Conflict(f"{agent} is suspended, so nothing is learned from its episodes.")
        reflection, is_new = agent.reflections.get_or_create(
            status=Progress.RUNNING,
            defaults={"started_by": actor.id, "correlation": actor.correlation},
        )
        if is_new:
            events.STARTED.record(actor, agent.id, reflection=reflection.id)
            enqueue("reflection.reflect", reflection.id, workspace=actor.workspace_id)
    return reflection


def set_schedule(actor: Actor, name: str, hours: int) -> None:
    """0 turns it off."""
    actor.require_admin("schedule reflection")
    if not 0 <= hours <= MOST_HOURS:
        raise Invalid(f"Reflect every 1 to {MOST_HOURS} hours, or give 0 for never.")
    with locked(actor.workspace):
        agent = selectors.agent(actor, name)
        if hours:
            values = {"hours": hours, "due_at": timezone.now() + timedelta(hours=hours)}
            Schedule.objects.update_or_create(agent=agent, defaults=values)
        else:
            Schedule.objects.filter(agent=agent).delete()
        events.SCHEDULED.record(actor, agent.id, hours=hours)


def start_those_due() -> None:
    now = timezone.now()
    due = Schedule.objects.filter(due_at__lte=now, agent__suspended_at=None)
    for schedule in due.select_related("agent__workspace"):
        system = Actor.system(schedule.agent.workspace)
        with suppress(Conflict, NotFound), locked(system.workspace):
            # Of several workers, only the one that moves the time on starts the pass.
            if due.filter(id=schedule.id).update(due_at=now + timedelta(hours=schedule.hours)):
                start(system, schedule.agent_id)
