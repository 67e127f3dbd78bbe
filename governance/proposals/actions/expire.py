"""Closing what nothing has happened to for as long as policy allows, after a warning."""

from contextlib import suppress
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from governance.proposals import selectors, topics
from governance.proposals.gate import lifecycle
from governance.proposals.models import OPEN, Status
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.policy import BrokenPolicy

WARNING = timedelta(days=3)
_UNDER_WAY = (Status.CHECKING, Status.APPROVED, Status.ON_TRIAL)
_WAITING = [status for status in OPEN if status not in _UNDER_WAY]


def expire_neglected(system: Actor) -> None:
    with suppress(BrokenPolicy):
        _expire(system, system.workspace.policy.proposal_expiry_days)


def _expire(system: Actor, days: int) -> None:
    now, patience = timezone.now(), timedelta(days=days)
    warning = min(WARNING, patience / 2)
    since = now - patience + warning
    waiting = selectors.proposals(system).filter(status__in=_WAITING)
    neglected = (
        waiting.filter(status_since__lt=since)
        .exclude(decisions__created_at__gte=since)
        .exclude(comments__created_at__gte=since)
    )
    revived = waiting.exclude(expires_at=None).exclude(id__in=neglected.values("id"))
    due = neglected.filter(Q(expires_at=None) | Q(expires_at__lte=now))
    unanswered = selectors.unanswered_reviews(system).filter(created_at__lt=now - patience)
    if not (due.exists() or revived.exists() or unanswered.exists()):
        return
    with locked(system.workspace):
        revived.update(expires_at=None)
        unanswered.delete()
        for proposal in due:
            if proposal.expires_at:
                why = f"Nothing happened to it for {days} days."
                lifecycle.move(system, proposal, Status.EXPIRED, why)
            else:
                # Counted from now, so that an outage never cuts the warning short.
                proposal.expires_at = now + warning
                proposal.save(update_fields=["expires_at"])
                topics.tell(topics.EXPIRING, system, proposal)
