"""What else happens to an open proposal: comments, assignment, fresh checks and withdrawal."""

from collections.abc import Collection

from django.db import transaction
from django.utils import timezone

from governance.proposals import checks, events, lifecycle, merge_queue, selectors, topics
from governance.proposals.actions.deciding import why_not_decider
from governance.proposals.models import OPEN, Comment, Decision, Proposal, Status, Verdict, Visit
from memory.cleaning import clean_note
from memory.documents import selectors as documents
from memory.errors import Conflict, Forbidden, Invalid
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor, Via
from memory.workspaces.locking import locked
from memory.workspaces.models import Role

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


def assign(actor: Actor, proposal_id: str, person: str) -> Proposal:
    """Make it one reviewer's turn, or with no ``person`` everyone's. Others may still decide."""
    with locked(actor.workspace):
        proposal = selectors.proposal(actor, proposal_id)
        documents.require_review(actor, proposal.document, "assign a proposal")
        lifecycle.require_open(proposal)
        assignee = Actor.person(people.member(actor, person), Via.BROWSER) if person else None
        if assignee and why_not_decider(assignee, proposal):
            raise Invalid(f"{assignee.member} may not decide on this proposal.")
        proposal.assignee = assignee.id if assignee else ""
        proposal.save(update_fields=["assignee"])
        events.record(events.ASSIGNED, actor, proposal, assignee=proposal.assignee)
        if assignee:
            topics.tell(topics.ASSIGNED, actor, proposal, urgent=True, people=[assignee.id])
    return proposal


def note_visit(actor: Actor, proposal: Proposal) -> Visit:
    """Remember what this person has seen. It is no change to memory, so it has no event."""
    seen = {"revision": proposal.current.number, "saw_outcome": not proposal.is_open}
    visit, _ = proposal.visits.get_or_create(person=actor.id, defaults=seen)
    if visit.revision != seen["revision"]:
        seen["earlier"] = visit.revision
    if any(getattr(visit, name) != value for name, value in seen.items()):
        proposal.visits.filter(id=visit.id).update(**seen)
        visit.refresh_from_db()
    return visit


def forget_reviewer(actor: Actor, user_id: str, kept: Collection[Role]) -> None:
    """If they no longer review, their approvals must not count again when they come back."""
    if Role.ADMIN in kept or Role.REVIEWER in kept:
        return
    system = Actor.system(actor.workspace, actor.correlation)
    still_open = selectors.proposals(system).filter(status__in=OPEN)
    still_open.filter(assignee=user_id).update(assignee="")
    given = Decision.objects.filter(reviewer=user_id, verdict=Verdict.APPROVE, ended_at=None)
    for proposal in still_open.filter(decisions__in=given):
        given.filter(proposal=proposal).update(ended_at=timezone.now())
        events.record(events.APPROVAL_VOIDED, actor, proposal, reviewer=user_id)
        if proposal.status == Status.APPROVED:
            lifecycle.move(
                system, proposal, Status.PENDING, "One of its approvers no longer reviews."
            )
            merge_queue.advance(system, proposal)
