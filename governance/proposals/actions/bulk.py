"""Deciding on several proposals at once. All of it happens, or none."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from django.db.models import Exists, OuterRef

from governance.evaluation.replay import Part
from governance.proposals import events
from governance.proposals.actions.decide import approve, decidable, decide, is_author
from governance.proposals.checks.batch import verify
from governance.proposals.gate import merge_queue, reassess, running_trial
from governance.proposals.gate.requirements import GateStatus
from governance.proposals.models import (
    Attempt,
    Batch,
    BatchStatus,
    CheckStatus,
    Proposal,
    Purpose,
    Status,
    Verdict,
)
from governance.verifiers.base import Risk
from governance.verifiers.duplicate import ALREADY_THERE
from memory.errors import Conflict, Forbidden, Invalid, Refusal
from memory.jobs.queue import enqueue
from memory.workspaces.actors import Actor, Via
from memory.workspaces.locking import locked

MOST_PROPOSALS = 50
#: How often the checks start again because something else changed the documents meanwhile.
_ATTEMPTS = 3


def reject_all(actor: Actor, revisions: Mapping[str, int], reason: str) -> list[Proposal]:
    """``revisions`` gives, for each proposal's id, the revision that the reviewer read."""
    _refuse_size(revisions, most=1000)
    rejected = []
    with locked(actor.workspace):
        for proposal_id, number in revisions.items():
            with _blaming(proposal_id):
                rejected.append(decide(actor, proposal_id, Verdict.REJECT, number, reason=reason))
    return rejected


def approve_all(actor: Actor, revisions: Mapping[str, int]) -> Batch:
    """Approve clean proposals, on condition that they also pass the checks together."""
    _refuse_size(revisions, most=MOST_PROPOSALS)
    with locked(actor.workspace):
        proposals = _clean(actor, revisions)
        batch = actor.workspace.batches.create(
            reviewer=actor.id,
            via=actor.via,
            correlation=actor.correlation,
            approved=[[each.id, each.current.number, each.current.digest] for each in proposals],
        )
        events.BATCH_OPENED.record(actor, batch.id, proposals=list(revisions))
        enqueue("proposals.batch", batch.id, workspace=actor.workspace_id)
    return batch


def why_not_clean(actor: Actor, gate: GateStatus) -> str:
    """Why a proposal needs a page of its own, or nothing if it may be approved in bulk."""
    proposal = gate.proposal
    others = [each for each in gate.approvals if each.reviewer != actor.id]
    reasons = {
        f"It is {proposal.status}.": proposal.status != Status.PENDING,
        "It is high risk.": proposal.risk == Risk.HIGH,
        "It has a warning.": gate.warnings,
        "It adds what is there already.": any(e.code == ALREADY_THERE for e in gate.findings),
        "A check errored.": any(each.status == CheckStatus.ERRORED for each in gate.checks),
        "A requirement does not hold.": gate.obstacles or gate.objections,
        "It needs more than your approval.": len(others) + 1 < gate.approvals_needed,
        "It would end a trial.": running_trial.would_end(proposal),
        "It has to be read on its own page.": proposal.purpose != Purpose.EDIT
        or proposal.is_drill
        or proposal.current.trial
        or proposal.current.is_reissue
        or proposal.current.moved_from
        or proposal.pull_request_id
        or proposal.detail
        or is_author(actor, proposal),
    }
    return next((reason for reason, holds in reasons.items() if holds), "")


def failing_held_out(proposals: Sequence[Proposal]) -> set[str]:
    """No check says so, since agents read checks, but these are not clean either."""
    passed_before = Attempt.objects.filter(
        result=OuterRef("result"), is_candidate=False, passed=True
    )
    failing = Attempt.objects.filter(
        Exists(passed_before),
        is_candidate=True,
        passed=False,
        result__part=Part.HELD_OUT,
        result__run_by__revision__in=[each.current_id for each in proposals],
    )
    return set(failing.values_list("result__run_by__revision__proposal", flat=True))


def carry_out(batch_id: str) -> None:
    """The job: check without the lock, then apply under it if nothing has moved meanwhile."""
    try:
        for _ in range(_ATTEMPTS):
            if _attempt(batch_id):
                return
        raise Conflict("The documents kept changing while these were checked. Try again.")
    except Refusal as refusal:
        fail(batch_id, refusal.detail, str(refusal.extra.get("proposal", "")))


def fail(
    batch_id: str, detail: str = "The checks could not be completed.", culprit: str = ""
) -> None:
    if batch := _waiting(batch_id):
        with locked(batch.workspace):
            still_waiting = Batch.objects.filter(id=batch_id, status=BatchStatus.CHECKING)
            if still_waiting.update(status=BatchStatus.FAILED, detail=detail, culprit=culprit):
                system = Actor.system(batch.workspace, batch.correlation)
                events.BATCH_FAILED.record(system, batch_id)
                reassess.after_failed_batch(system, culprit)


def _attempt(batch_id: str) -> bool:
    batch = _waiting(batch_id)
    if batch is None:
        return True
    checked_against = _state_of(batch)
    verify(_as_approved(_reviewer_of(batch), batch))
    with locked(batch.workspace):
        if (batch := _waiting(batch_id)) is None:
            return True
        if _state_of(batch) != checked_against:
            return False
        reviewer = _reviewer_of(batch)
        for each in _as_approved(reviewer, batch):
            with _blaming(each.id):
                _apply(reviewer, decidable(reviewer, each.id, each.current.number))
        batch.status = BatchStatus.APPLIED
        batch.save(update_fields=["status"])
    return True


def _apply(reviewer: Actor, proposal: Proposal) -> None:
    # The others of its group were not on the screen, so none is closed.
    approve(reviewer, proposal, reason="", waive={}, acknowledged=(), closing=())
    merge_queue.apply_as_checked(reviewer, proposal.id)
    proposal.refresh_from_db()
    if proposal.status != Status.APPLIED:
        raise Conflict(proposal.detail or "It could not be applied.")


def _waiting(batch_id: str) -> Batch | None:
    found = Batch.objects.select_related("workspace")
    return found.filter(id=batch_id, status=BatchStatus.CHECKING).first()


def _state_of(batch: Batch) -> tuple[int, set[str]]:
    """All that the checks depend on: the policy, and every document that is served alongside."""
    ids = [each[0] for each in batch.approved]
    documents = batch.workspace.documents
    changed = documents.filter(proposals__in=ids)
    beside = documents.filter(agents__in=changed.values("agents"), subject=None)
    stamps = {*changed.values_list("stamp", flat=True), *beside.values_list("stamp", flat=True)}
    return batch.workspace.policy_version, stamps


def _reviewer_of(batch: Batch) -> Actor:
    member = batch.workspace.members.filter(user=batch.reviewer).first()
    if member is None:
        raise Forbidden("The reviewer is no longer a member.")
    return Actor(batch.workspace, Via(batch.via), member=member, correlation=batch.correlation)


def _as_approved(reviewer: Actor, batch: Batch) -> list[Proposal]:
    proposals = _clean(reviewer, {each: number for each, number, _ in batch.approved})
    for proposal, (*_, digest) in zip(proposals, batch.approved, strict=True):
        if proposal.current.digest != digest:
            raise Conflict("Its text has been redacted since you read it.", proposal=proposal.id)
    return proposals


def _clean(actor: Actor, revisions: Mapping[str, int]) -> list[Proposal]:
    proposals: list[Proposal] = []
    for proposal_id, number in revisions.items():
        with _blaming(proposal_id):
            proposal = decidable(actor, proposal_id, number)
            if why_not := why_not_clean(actor, GateStatus(proposal)):
                raise Conflict(f"{why_not} It cannot be approved along with others.")
            if proposal.group and any(each.group == proposal.group for each in proposals):
                raise Conflict("Another of these does much the same. Choose one of them.")
        proposals.append(proposal)
    if failing := failing_held_out(proposals):
        raise Conflict("It makes a held-out case fail.", proposal=min(failing))
    return proposals


def _refuse_size(revisions: Mapping[str, int], *, most: int) -> None:
    if not 0 < len(revisions) <= most:
        raise Invalid(f"Choose from 1 to {most:,} proposals.")


@contextmanager
def _blaming(proposal_id: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        refusal.extra["proposal"] = proposal_id
        raise
