from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from governance.forges.models import Forge
from governance.proposals.models import OPEN, PullRequest
from memory.errors import NotFound
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent

#: The forge never says that a pull request was closed, so age stands in for that.
RECENT = timedelta(days=7)


def forge_if_set(actor: Actor, agent: Agent) -> Forge | None:
    actor.require_admin("see and set forges")
    return actor.workspace.forges.filter(agent=agent).first()


def forge(actor: Actor, agent: Agent) -> Forge:
    found = forge_if_set(actor, agent)
    if found is None:
        raise NotFound("This agent has no forge.")
    return found


def pull_requests(forge: Forge) -> QuerySet[PullRequest]:
    """The latest first."""
    return forge.agent.pull_requests.exclude(key="").order_by("-updated_at")


def unanswered(forge: Forge) -> QuerySet[PullRequest]:
    """Those whose status could not be set."""
    return pull_requests(forge).filter(statuses__failing_since__isnull=False).distinct()


def worth_answering(forge: Forge) -> QuerySet[PullRequest]:
    is_alive = Q(updated_at__gte=timezone.now() - RECENT) | Q(proposals__status__in=OPEN)
    is_owed = Q(statuses__failing_since__isnull=False)
    return pull_requests(forge).filter(is_alive | is_owed).distinct()
