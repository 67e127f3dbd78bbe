"""What else happens to an open proposal: comments, fresh checks, withdrawal and expiry."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from governance.proposals import checks, events, lifecycle, merge_queue, selectors
from governance.proposals.models import OPEN, Comment, Proposal, Status
from memory.cleaning import clean_note
from memory.documents import selectors as documents
from memory.errors import Conflict, Forbidden, Invalid
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.policy import BrokenPolicy

RECHECKABLE = (Status.PENDING, Status.BLOCKED, Status.CHANGES_REQUESTED)


def may_comment(actor: Actor) -> bool:
    return actor.member is not None and (actor.is_reviewer or actor.is_compliance)


@transaction.atomic
def comment(actor: Actor, proposal_id: str, text: str, *, entry: str = "") -> Comment:
    proposal = selectors.proposal(actor, proposal_id)
    if not may_comment(actor):
        raise Forbidden("Only reviewers and compliance members may comment.")
    if entry and not proposal.revisions.filter(changes__entry=entry).exists():
        raise Invalid("This proposal does not change that entry.")
    made = proposal.comments.create(
        author=actor.id, entry=entry, text=clean_note(text, "A comment")
    )
    events.record(events.COMMENTED, actor, proposal, comment=made.id)
    return made


def may_withdraw(actor: Actor, proposal: Proposal) -> bool:
    return actor.id == proposal.proposer or actor.is_admin


def withdraw(actor: Actor, proposal_id: str) -> Proposal:
    with locked(actor.workspace):
        proposal = selectors.proposal(actor, proposal_id)
        if not may_withdraw(actor, proposal):
            raise Forbidden("Only its proposer or an admin may withdraw a proposal.")
        lifecycle.require_open(proposal)
        lifecycle.move(actor, proposal, Status.WITHDRAWN)
        merge_queue.advance(actor, proposal)
    return proposal


def recheck(actor: Actor, proposal_id: str) -> Proposal:
    """Run every check again, as after a verifier errored or the policy changed."""
    with locked(actor.workspace):
        proposal = selectors.proposal(actor, proposal_id)
        documents.require_review(actor, proposal.document, "run the checks again")
        if proposal.status not in RECHECKABLE:
            raise Conflict(f"A proposal that is {proposal.status} cannot be checked again.")
        lifecycle.move(actor, proposal, Status.CHECKING)
        checks.start(proposal)
    return proposal


def expire_neglected(actor: Actor) -> None:
    """Close proposals that nothing has happened to for as long as policy allows."""
    with suppress(BrokenPolicy):
        days = actor.workspace.policy.proposal_expiry_days
        waiting = [status for status in OPEN if status not in (Status.CHECKING, Status.APPROVED)]
        since = timezone.now() - timedelta(days=days)
        neglected = (
            selectors.proposals(actor)
            .filter(status__in=waiting, status_since__lt=since)
            .exclude(decisions__created_at__gte=since)
            .exclude(comments__created_at__gte=since)
        )
        if neglected.exists():
            with locked(actor.workspace):
                for proposal in neglected:
                    why = f"Nothing happened to it for {days} days."
                    lifecycle.move(actor, proposal, Status.EXPIRED, why)
