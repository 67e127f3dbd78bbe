"""Applying approved proposals, one at a time for each document. Callers hold the workspace's lock.

Only the first in line is checked again, since each that applies would outdate the others' checks.
"""

from governance.proposals import checks, groups, lifecycle, revisions, risk, sampling, selectors
from governance.proposals.models import Proposal, Purpose, Status
from governance.proposals.requirements import Standing
from memory.documents import publishing
from memory.documents.models import Document
from memory.errors import Refusal
from memory.formats.entries import Merged
from memory.workspaces.actors import Actor, Via


def advance(actor: Actor, beside: Proposal | Document) -> None:
    """Move the line of this document, or of this proposal's, as far as it will go."""
    system = Actor.system(actor.workspace, correlation=actor.correlation)
    approved = selectors.reviewed(system).filter(status=Status.APPROVED).order_by("status_since")
    document_id = beside.id if isinstance(beside, Document) else beside.document_id
    line = approved.filter(document=document_id) if document_id else approved.filter(id=beside.id)
    while (first := line.first()) and _settle(actor, system, Standing(first)):
        pass


def apply_as_checked(approver: Actor, proposal_id: str) -> None:
    """For a batch, whose merged result has just been checked as a whole."""
    system = Actor.system(approver.workspace, correlation=approver.correlation)
    standing = Standing(selectors.reviewed_proposal(system, proposal_id))
    if standing.proposal.status == Status.APPROVED:
        _settle(approver, system, standing, is_checked=True)


def _settle(actor: Actor, system: Actor, standing: Standing, *, is_checked: bool = False) -> bool:
    """Apply it, start its trial or send it back. False means that it is waiting for checks."""
    proposal = standing.proposal
    if checks.are_running(proposal):
        return False
    changes = revisions.changes_of(proposal.current)
    if revisions.digest_of(proposal.current, changes) != proposal.current.digest:
        lifecycle.void_approvals(proposal)
        why = "Its stored text is not what was proposed: the database has been altered."
        lifecycle.move(system, proposal, Status.CONFLICTED, why)
        return True
    try:
        merged = revisions.merged_into_live(proposal, changes)
    except Refusal as refusal:
        lifecycle.move(system, proposal, Status.CONFLICTED, refusal.detail)
        return True

    if not is_checked and (outdated := checks.outdated(proposal)):
        checks.start(proposal, outdated)
        return False
    if not standing.is_met:
        _send_back(system, standing)
    elif (plan := proposal.current.trial_plan) and proposal.document:
        approver = _last_approver(actor, standing)
        publishing.start_trial(
            approver, proposal.document, merged.entries, plan, source=proposal.id
        )
        lifecycle.move(approver, proposal, Status.ON_TRIAL)
    else:
        _apply(_last_approver(actor, standing), proposal, merged)
    return True


def _send_back(system: Actor, standing: Standing) -> None:
    proposal = standing.proposal
    why = "It was approved, but a requirement stopped holding before it applied."
    if standing.blocks or standing.open_warnings:
        why = "It was approved, but the checks found something new in the merged result."
        lifecycle.void_approvals(proposal)
        proposal.risk, _ = risk.assess(proposal, standing.findings)
    lifecycle.move(system, proposal, Status.BLOCKED if standing.blocks else Status.PENDING, why)


def _last_approver(actor: Actor, standing: Standing) -> Actor:
    """The change is made in the name of the person whose approval completed it."""
    reviewer = standing.approvals[-1].reviewer
    if actor.id == reviewer:
        return actor
    member = actor.workspace.members.get(user=reviewer)
    return Actor(actor.workspace, Via.JOB, member=member, correlation=actor.correlation)


def _apply(approver: Actor, proposal: Proposal, merged: Merged) -> None:
    document = proposal.document or publishing.create_document(
        approver,
        name=proposal.name,
        kind=proposal.kind,
        owner=proposal.recipient,
        subject=proposal.subject,
    )
    match proposal.purpose, proposal.recipient:
        case Purpose.ATTACH, agent if agent:
            publishing.attach(approver, document, agent)
        case Purpose.DETACH, agent if agent:
            publishing.detach(approver, document, agent)
        case Purpose.RETIRE, _:
            publishing.retire(approver, document)
        case _:
            document.path = proposal.current.path or document.path
            document.encoding = proposal.current.encoding or document.encoding
            publishing.publish(approver, document, merged.entries, source=proposal.id)

    proposal.document, proposal.applied_version = document, document.version
    lifecycle.move(approver, proposal, Status.APPLIED)
    sampling.offer_for_second_review(proposal)
    for other in groups.passed_over(proposal) if proposal.group else ():
        why = "A reviewer chose another proposal that does much the same, and that one is applied."
        lifecycle.move(approver, other, Status.REJECTED, why)
    only_entries_changed = proposal.purpose in (Purpose.EDIT, Purpose.ROLLBACK)
    changed = [edit.entry.id for edit in merged.edits] if only_entries_changed else None
    lifecycle.mark_conflicts(approver, document, changed)
