"""Holding the proposals of an agent that has begun to rewrite itself much faster than it did.

They are held rather than refused: the jump may be real work, and its proposals show what it is.
"""

from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from governance.proposals import events, topics
from governance.proposals.models import Pause
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock
from memory.workspaces.models import Agent
from memory.workspaces.policy import Policy

DAY = timedelta(days=1)
#: A usual pace is taken over up to four weeks. With under one, there is none to jump from.
LONGEST_HISTORY, SHORTEST_HISTORY = 28 * DAY, 7 * DAY


@needs_lock
def pause_if_jumped(system: Actor, agent: Agent, policy: Policy) -> None:
    now = timezone.now()
    history = min(now - agent.created_at - DAY, LONGEST_HISTORY)
    if not policy.pause_factor or history < SHORTEST_HISTORY:
        return
    earlier = Pause.objects.filter(agent=agent).first()
    if earlier and earlier.resumed_at is None:
        return
    # What a reviewer has already let through does not count against it again.
    since = max(now - DAY, earlier.resumed_at) if earlier and earlier.resumed_at else now - DAY
    made = agent.proposals.filter(is_drill=False)
    recent = made.filter(created_at__gt=since).count()
    if recent < policy.pause_at_least:
        return
    before = made.filter(created_at__range=(now - DAY - history, now - DAY)).count()
    usual = before / (history / DAY)
    if recent >= policy.pause_factor * usual:
        figures = {"recent": recent, "usual": usual, "since": now, "resumed_at": None}
        Pause.objects.update_or_create(agent=agent, defaults=figures)
        events.PAUSED.record(system, agent.id, recent=recent)
        link = reverse("queue", args=[system.workspace.slug])
        topics.PAUSED.announce(system, agent.id, link=link, urgent=True)
