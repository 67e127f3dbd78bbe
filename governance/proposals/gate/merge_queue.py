"""Applying approved proposals, one at a time for each document.

Only the first in line is checked again, since each that applies would outdate the others' checks.
"""

from governance.proposals import groups, revisions, selectors
from governance.proposals.checks import schedule
from governance.proposals.gate import lifecycle, reassess, risk, running_trial
from governance.proposals.gate.requirements import GateStatus
from governance.proposals.models import Proposal, Purpose, Status
from governance.proposals.oversight import sampling
from memory.documents.models import Document
from memory.documents.publish import (
    attach,
    create_document,
    detach,
    move_baseline,
    publish,
    retire,
    start_trial,
)
from memory.errors import Refusal
from memory.formats.entries import Merged
from memory.workspaces.actors import Actor, Via
from memory.workspaces.locking import needs_lock


@needs_lock
def advance(actor: Actor, beside: Proposal | Document) -> None:
    """Move the line of this document, or of this proposal's, as far as it will go."""
    system = Actor.system(actor.workspace, correlation=actor.correlation)
    approved = selectors.reviewed(system).filter(status=Status.APPROVED).order_by("status_since")
    document_id = beside.id if isinstance(beside, Document) else beside.document_id
    line = approved.filter(document=document_id) if document_id else approved.filter(id=beside.id)
    while (first := line.first()) and _settle(actor, system, GateStatus(first)):
        pass


@needs_lock
def apply_as_checked(approver: Actor, proposal_id: str) -> None:
    """For a batch, whose merged result has just been checked as a whole."""
    system = Actor.system(approver.workspace, correlation=approver.correlation)
    gate = GateStatus(selectors.reviewed_proposal(system, proposal_id))
    if gate.proposal.status == Status.APPROVED:
        _settle(approver, system, gate, is_checked=True)


@needs_lock
def send_back_unread(system: Actor, proposal: Proposal) -> None:
    lifecycle.void_approvals(proposal)
    why = "It was approved, but the judge then failed to read it. Approve it again to go without."
    lifecycle.move(system, proposal, Status.PENDING, why)
    if proposal.document:
        advance(system, proposal.document)


def _settle(actor: Actor, system: Actor, gate: GateStatus, *, is_checked: bool = False) -> bool:
    """Take it out of the line, one way or another. False means that it is waiting for checks."""
    proposal = gate.proposal
    if schedule.are_running(proposal):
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

    if not is_checked and (outdated := schedule.outdated(proposal)):
        schedule.start(proposal, outdated)
        return False
    if not gate.is_met:
        _send_back(system, gate)
    elif proposal.awaits_merge:
        lifecycle.move(system, proposal, Status.AWAITING_MERGE)
    elif (plan := proposal.current.trial_plan) and proposal.document:
        approver = _last_approver(actor, gate)
        start_trial(approver, proposal.document, merged.entries, plan, source=proposal.id)
        lifecycle.move(approver, proposal, Status.ON_TRIAL)
    else:
        _apply(_last_approver(actor, gate), proposal, merged)
    return True


def _send_back(system: Actor, gate: GateStatus) -> None:
    proposal = gate.proposal
    why = "It was approved, but a requirement stopped holding before it applied."
    if gate.blocks or gate.open_warnings:
        why = "It was approved, but the checks found something new in the merged result."
        lifecycle.void_approvals(proposal)
        proposal.risk, _ = risk.assess(proposal, gate.findings)
    lifecycle.move(system, proposal, Status.BLOCKED if gate.blocks else Status.PENDING, why)


def _last_approver(actor: Actor, gate: GateStatus) -> Actor:
    """The change is made in the name of the person whose approval completed it."""
    reviewer = gate.approvals[-1].reviewer
    if actor.id == reviewer:
        return actor
    member = actor.workspace.members.get(user=reviewer)
    return Actor(actor.workspace, Via.JOB, member=member, correlation=actor.correlation)


def _apply(approver: Actor, proposal: Proposal, merged: Merged) -> None:
    on_trial = running_trial.effect_of(proposal)
    candidate = on_trial.candidate if on_trial else None
    document = proposal.document or create_document(
        approver,
        name=proposal.name,
        kind=proposal.kind,
        owner=proposal.recipient,
        subject=proposal.subject,
    )
    match proposal.purpose, proposal.recipient:
        case Purpose.ATTACH, agent if agent:
            attach(approver, document, agent)
        case Purpose.DETACH, agent if agent:
            detach(approver, document, agent)
        case Purpose.RETIRE, _:
            retire(approver, document)
        case _:
            document.path = proposal.current.path or document.path
            document.encoding = proposal.current.encoding or document.encoding
            publish(approver, document, merged.entries, source=proposal.id, candidate=candidate)

    proposal.document, proposal.applied_version = document, document.version
    lifecycle.move(approver, proposal, Status.APPLIED)
    sampling.offer_for_second_review(proposal)
    for other in groups.passed_over(proposal) if proposal.group else ():
        why = "A reviewer chose another proposal that does much the same, and that one is applied."
        lifecycle.move(approver, other, Status.REJECTED, why)
    only_entries_changed = proposal.purpose in (Purpose.EDIT, Purpose.ROLLBACK)
    changed = [edit.entry.id for edit in merged.edits] if only_entries_changed else None
    lifecycle.mark_conflicts(approver, document, changed)
    if proposal.purpose == Purpose.ATTACH:
        reassess.after_attach(approver, document)
    elif proposal.purpose == Purpose.DETACH:
        reassess.after_detach(approver, document)
    elif baseline := proposal.new_baseline:
        move_baseline(approver, document, baseline)
    if on_trial and on_trial.tried and not on_trial.ends_it:
        # The two may contradict each other, and a new warning ends the trial.
        schedule.start(on_trial.tried, schedule.outdated(on_trial.tried))
