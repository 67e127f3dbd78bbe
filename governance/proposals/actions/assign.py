"""Whose turn a proposal is, and what each reviewer has seen of it."""

from collections.abc import Collection

from django.utils import timezone

from governance.proposals import events, selectors, topics
from governance.proposals.actions.decide import why_not_decider
from governance.proposals.gate import lifecycle, merge_queue
from governance.proposals.models import OPEN, Decision, Proposal, Status, Verdict, Visit
from memory.documents import selectors as documents
from memory.errors import Invalid
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor, Via
from memory.workspaces.locking import locked, needs_lock
from memory.workspaces.models import Role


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


@needs_lock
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
        if proposal.status in (Status.APPROVED, Status.AWAITING_MERGE):
            lifecycle.move(
                system, proposal, Status.PENDING, "One of its approvers no longer reviews."
            )
            merge_queue.advance(system, proposal)
