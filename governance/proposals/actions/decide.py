"""People's decisions. This is the only way by which anything reaches a document."""

from collections.abc import Collection, Mapping

from django.utils import timezone

from governance.proposals import events, groups, selectors
from governance.proposals.actions import drills
from governance.proposals.gate import lifecycle, merge_queue, running_trial, submit
from governance.proposals.gate.requirements import GateStatus
from governance.proposals.models import Proposal, Purpose, Status, Verdict
from governance.proposals.oversight import sampling
from governance.proposals.selectors import quorum
from governance.verifiers.base import Risk, Severity
from memory.clean_input import clean_note
from memory.documents import selectors as documents
from memory.errors import Conflict, Forbidden, Invalid, NotFound
from memory.formats.entries import Op
from memory.web.forms import beside
from memory.workspaces.actors import Actor, Via
from memory.workspaces.locking import locked, needs_lock

#: What is acknowledged when a proposal is read as one piece, as a new document is.
WHOLE = "whole"

_WHY_NOT_APPROVABLE: dict[str, str] = {
    Status.CHECKING: "Its checks are still running.",
    Status.BLOCKED: "A check blocks it, and nobody may waive that. It needs a new revision.",
    Status.CONFLICTED: "It conflicts with the live document. It needs a new revision.",
    Status.CHANGES_REQUESTED: "Changes were requested. It needs a new revision, or the "
    "objection lifted.",
    Status.APPROVED: "It is already approved, and is being checked against the live document.",
    Status.AWAITING_MERGE: "It is already approved, and applies once its branch is merged.",
    Status.ON_TRIAL: "It is on trial. It can be adopted once that has ended.",
}


def decide(
    actor: Actor,
    proposal_id: str,
    verdict: Verdict,
    revision: int,
    *,
    reason: str = "",
    waive: Mapping[str, str] | None = None,
    acknowledged: Collection[str] = (),
    closing: Collection[str] | None = None,
) -> Proposal:
    """Record a decision on the revision that the reviewer saw, and act on it.

    ``closing`` names those of its group that an approval is to close; see ``groups.choose``.
    """
    with locked(actor.workspace):
        proposal = decidable(actor, proposal_id, revision)
        with beside("reason"):
            reason = clean_note(reason, "A reason", required=False)
            # Programs have always been able to leave it out.
            if verdict == Verdict.REQUEST_CHANGES and actor.via is Via.BROWSER and not reason:
                raise Invalid("Say what should change. The proposer has only your reason to go on.")
        if verdict == Verdict.APPROVE:
            approve(actor, proposal, reason, waive or {}, acknowledged, closing)
        elif proposal.is_drill:
            drills.reveal(actor, proposal, caught=True)
        else:
            _turn_down(actor, proposal, verdict, reason)
        merge_queue.advance(actor, proposal)
    return proposal


def decidable(actor: Actor, proposal_id: str, revision: int) -> Proposal:
    """The proposal, if this actor may decide on it and that is still its revision."""
    if actor.agent:
        raise Forbidden("An agent never decides.")
    proposal = selectors.reviewed_proposal(actor, proposal_id)
    if why_not := why_not_decider(actor, proposal):
        raise Forbidden(why_not)
    lifecycle.require_open(proposal)
    if revision != proposal.current.number:
        raise Conflict(
            f"You decided on revision {revision}, but revision {proposal.current.number} "
            "is the current one. Read it, and decide again.",
            code="stale",
        )
    return proposal


def reopen(actor: Actor, proposal_id: str) -> Proposal:
    with locked(actor.workspace):
        proposal = selectors.proposal(actor, proposal_id)
        documents.require_review(actor, proposal.document, "reopen a proposal")
        require_in_person(actor)
        if proposal.status != Status.REJECTED:
            raise Conflict(f"Only a rejected proposal is reopened, and this is {proposal.status}.")
        submit.reopen(actor, proposal)
    return proposal


def lift_objection(actor: Actor, proposal_id: str, decision_id: str) -> Proposal:
    with locked(actor.workspace):
        proposal = selectors.reviewed_proposal(actor, proposal_id)
        lifecycle.require_open(proposal)
        objections = {each.id: each for each in GateStatus(proposal).objections}
        objection = objections.pop(decision_id, None)
        if objection is None:
            raise NotFound("No such objection stands.")
        if not (actor.member and (actor.is_admin or actor.id == objection.reviewer)):
            raise Forbidden("Only its reviewer or an admin may lift an objection.")
        require_in_person(actor)
        objection.ended_at = timezone.now()
        objection.save(update_fields=["ended_at"])
        events.record(events.OBJECTION_LIFTED, actor, proposal, decision=objection.id)
        on_this_revision = [o for o in objections.values() if o.revision_id == proposal.current_id]
        if proposal.status == Status.CHANGES_REQUESTED and not on_this_revision:
            lifecycle.move(actor, proposal, Status.PENDING)
        _queue_if_met(actor, proposal)
        merge_queue.advance(actor, proposal)
    return proposal


def why_not_decider(actor: Actor, proposal: Proposal) -> str:
    """Why this actor may not decide on this proposal, or nothing if they may."""
    if why_not := _why_not_this_way(actor):
        return why_not
    if not documents.may_review(actor, proposal.document):
        return "Only a reviewer of this document may decide."
    if actor.id in proposal.authors and not actor.workspace.solo:
        return "You are named as an author of this change, so someone else must decide on it."
    if is_author(actor, proposal):
        left = selectors.proposals(actor).filter(quorum.is_left_to_authors(actor))
        if not left.filter(id=proposal.id).exists():
            return "You are an author of this proposal, so someone else must decide on it."
    return ""


def is_author(actor: Actor, proposal: Proposal) -> bool:
    # Whoever corrects an agent's proposal is still the person who checks the agent.
    if actor.workspace.solo or proposal.agent_id:
        return False
    return proposal.revisions.filter(author=actor.id, is_reissue=False).exists()


def awaits_approval(actor: Actor, gate: GateStatus) -> bool:
    """It is pending, or it was sent back by this person alone, who may change their mind."""
    proposal = gate.proposal
    objectors = {o.reviewer for o in gate.objections if o.revision_id == proposal.current_id}
    return proposal.status == Status.PENDING or (
        proposal.status == Status.CHANGES_REQUESTED and objectors == {actor.id}
    )


def to_acknowledge(proposal: Proposal) -> set[str]:
    """What a person in the browser must mark as read before approving."""
    if proposal.risk != Risk.HIGH:
        return set()
    changes = proposal.current.changes.exclude(op=Op.RESPACE)
    entries = set(changes.values_list("entry", flat=True))
    return entries if entries and proposal.purpose != Purpose.CREATE else {WHOLE}


def require_in_person(actor: Actor) -> None:
    if why_not := _why_not_this_way(actor):
        raise Forbidden(why_not)


def _why_not_this_way(actor: Actor) -> str:
    """Holds for lifting an objection too, since that can be what applies a proposal."""
    workspace = actor.workspace
    in_person = actor.via is Via.BROWSER or (actor.via is Via.SAMPLE and workspace.is_sample)
    if not actor.member or not (in_person or actor.via is Via.TOKEN):
        return "Only a person decides, in the browser or with their own token."
    if actor.via is Via.TOKEN and not workspace.policy.tokens_may_decide:
        return "Policy allows decisions in the browser only."
    return ""


@needs_lock
def approve(
    actor: Actor,
    proposal: Proposal,
    reason: str,
    waive: Mapping[str, str],
    acknowledged: Collection[str],
    closing: Collection[str] | None,
) -> None:
    """Give it a proposal from ``decidable``. The caller moves the merge queue."""
    gate = GateStatus(proposal)
    if not awaits_approval(actor, gate):
        raise Conflict(_WHY_NOT_APPROVABLE[proposal.status], code=proposal.status)
    if waive:
        _waive(actor, gate, waive)
        gate = GateStatus(selectors.with_fresh(proposal, "waivers"))
    if obstacles := gate.obstacles:
        why = ". ".join(each.detail.rstrip(".") for each in obstacles)
        raise Conflict(
            f"It cannot be approved yet. {why}.",
            code="requirements-unmet",
            findings=[finding.key for finding in gate.open_warnings],
        )
    if actor.via is Via.BROWSER and to_acknowledge(proposal) - set(acknowledged):
        raise Conflict("This is high risk: mark each change as read first.", code="unread")
    effect = running_trial.effect_of(proposal) if actor.via is Via.BROWSER else None
    if effect and effect.ends_it and effect.trial.id not in acknowledged:
        raise Conflict("This would end a running trial. Agree to that first.", code="ends-trial")
    if not reason and proposal.breached_trial:
        raise Conflict(
            "It breached a guard in a trial, so approving needs a reason.", code="breached"
        )
    if proposal.is_drill:
        drills.reveal(actor, proposal, caught=False)
        return
    _record(actor, proposal, Verdict.APPROVE, reason)
    groups.choose(proposal, closing)
    if proposal.status == Status.CHANGES_REQUESTED:
        lifecycle.move(actor, proposal, Status.PENDING)
    _queue_if_met(actor, proposal)


def _waive(actor: Actor, gate: GateStatus, waive: Mapping[str, str]) -> None:
    findings = {finding.key: finding for finding in gate.findings}
    for key, why in waive.items():
        if key not in findings:
            raise Invalid(f"This revision has no finding {key[:40]!r} to waive.")
        why = clean_note(why, "A reason for each waiver")
        if findings[key].severity == Severity.WARN and key not in gate.waived:
            gate.proposal.waivers.create(finding=key, reviewer=actor.id, reason=why)
            events.record(events.WAIVED, actor, gate.proposal, finding=key)


def _turn_down(actor: Actor, proposal: Proposal, verdict: Verdict, reason: str) -> None:
    if verdict == Verdict.REJECT:
        _record(actor, proposal, verdict, reason)
        lifecycle.move(actor, proposal, Status.REJECTED)
        sampling.offer_for_second_review(proposal)
        return
    if proposal.status == Status.CHECKING:
        raise Conflict(_WHY_NOT_APPROVABLE[proposal.status], code=proposal.status)
    _record(actor, proposal, verdict, reason)
    if proposal.status in (Status.PENDING, Status.APPROVED, Status.AWAITING_MERGE, Status.ON_TRIAL):
        lifecycle.drop_waiting_checks(proposal, "Changes were requested first.")
        lifecycle.move(actor, proposal, Status.CHANGES_REQUESTED)


def _record(actor: Actor, proposal: Proposal, verdict: Verdict, reason: str) -> None:
    proposal.decisions.filter(reviewer=actor.id, ended_at=None).update(ended_at=timezone.now())
    if proposal.assignee == actor.id:  # or a second approver would never see it
        proposal.assignee = ""
        proposal.save(update_fields=["assignee"])
    decision = proposal.decisions.create(
        revision=proposal.current, reviewer=actor.id, verdict=verdict, reason=reason
    )
    events.record(
        events.DECIDED[verdict],
        actor,
        proposal,
        decision=decision.id,
        digest=proposal.current.digest,
    )


def _queue_if_met(actor: Actor, proposal: Proposal) -> None:
    if proposal.status != Status.PENDING:
        return
    if GateStatus(selectors.with_fresh(proposal, "decisions")).is_met:
        lifecycle.move(actor, proposal, Status.APPROVED)
