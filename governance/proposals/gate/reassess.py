"""Assessing waiting proposals again, when what their risk was judged by has changed."""

from collections.abc import Collection

from django.db.models import QuerySet

from governance.proposals import selectors
from governance.proposals.checks import schedule
from governance.proposals.gate import lifecycle
from governance.proposals.gate.requirements import GateStatus
from governance.proposals.models import (
    CHANGING_TEXT,
    OPEN,
    Check,
    CheckStatus,
    Proposal,
    Purpose,
    Status,
    Verdict,
)
from governance.proposals.selectors.examined import Examiners
from governance.verifiers.drift import GoalDrift
from governance.verifiers.judge import Judge
from governance.verifiers.provenance import Provenance
from memory.documents.models import Document
from memory.documents.snapshots import in_batches
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock

WAITING = (Status.CHECKING, Status.PENDING, Status.BLOCKED, Status.CHANGES_REQUESTED)
_APPROVED = (Status.APPROVED, Status.AWAITING_MERGE)
#: Nothing applies merely because the bar was lowered.
READY = "It now has all the approvals that it needs. Approve it once more to apply it."


@needs_lock
def after_attach(actor: Actor, document: Document) -> None:
    """Whoever approved a change did so for fewer agents than would now follow it."""
    waiting = document.proposals.filter(
        status__in=[*WAITING, *_APPROVED], purpose__in=CHANGING_TEXT
    )
    for proposal in waiting:
        lifecycle.void_approvals(proposal)
    _check_again(actor, waiting)


@needs_lock
def after_detach(actor: Actor, document: Document) -> None:
    _check_again(actor, document.proposals.filter(status__in=WAITING, purpose__in=CHANGING_TEXT))


@needs_lock
def after_lock(actor: Actor, document: Document, entry_id: str) -> None:
    """Those that touch the entry, and those that would take it from an agent with all the rest."""
    touching = document.proposals.filter(
        status__in=[*WAITING, Status.AWAITING_MERGE], current__changes__entry=entry_id
    )
    taking = document.proposals.filter(
        status__in=[*WAITING, *_APPROVED], purpose__in=[Purpose.DETACH, Purpose.RETIRE]
    )
    _check_again(actor, touching.distinct())
    _check_again(actor, taking)


@needs_lock
def after_baseline(actor: Actor, document: Document) -> None:
    _measure_drift_again(actor, document.proposals.all())


@needs_lock
def after_containment(actor: Actor, citing: Collection[str]) -> None:
    """Whoever approved these did not know that their evidence was bad."""
    for ids in in_batches(sorted(citing)):
        proposals = actor.workspace.proposals.filter(id__in=ids, status__in=OPEN)
        for proposal in proposals:
            lifecycle.void_approvals(proposal)
        _check_again(actor, proposals.exclude(status=Status.CONFLICTED), only=[Provenance.name])


@needs_lock
def after_lifting(actor: Actor, citing: Collection[str]) -> None:
    for ids in in_batches(sorted(citing)):
        waiting = actor.workspace.proposals.filter(id__in=ids, status__in=WAITING)
        _check_again(actor, waiting, only=[Provenance.name])


@needs_lock
def after_policy(actor: Actor, changed: Collection[str]) -> None:
    """The approvals needed are read afresh each time, and the merge queue runs the other checks."""
    system = Actor.system(actor.workspace, actor.correlation)
    if "drift_threshold" in changed:
        _measure_drift_again(system, selectors.proposals(system))
    approved = selectors.reviewed(system).filter(
        status=Status.PENDING, decisions__verdict=Verdict.APPROVE, decisions__ended_at=None
    )
    for proposal in approved.filter(detail__in=["", READY]).distinct():
        proposal.detail = READY if GateStatus(proposal).is_met else ""
        proposal.save(update_fields=["detail"])


@needs_lock
def after_judge(actor: Actor) -> None:
    """There is now a judge that can read what has been waiting unread."""
    waiting = actor.workspace.proposals.filter(status__in=WAITING)
    examiners = Examiners(actor.workspace)
    unread = [
        check.revision_id
        for check in Check.objects.filter(
            verifier=Judge.name, revision__in=waiting.values("current")
        )
        if check.status == CheckStatus.ERRORED
        or check.lacks_setup
        or examiners.awaits_new_judge(check)
    ]
    _check_again(actor, waiting.filter(current__in=unread), only=[Judge.name])


@needs_lock
def after_failed_batch(actor: Actor, culprit: str) -> None:
    """A batch keeps no findings, and what it found may be true of this proposal alone."""
    found = actor.workspace.proposals.filter(id=culprit, status=Status.PENDING)
    if (proposal := found.first()) and (outdated := schedule.outdated(proposal)):
        _check_again(actor, found.all(), only=outdated)


def _measure_drift_again(actor: Actor, among: QuerySet[Proposal]) -> None:
    waiting = among.filter(status__in=WAITING, purpose__in=[Purpose.EDIT, Purpose.ROLLBACK])
    _check_again(actor, waiting, only=[GoalDrift.name])


def _check_again(
    actor: Actor, proposals: QuerySet[Proposal], only: Collection[str] | None = None
) -> None:
    system = Actor.system(actor.workspace, actor.correlation)
    for proposal in proposals:
        lifecycle.move(system, proposal, Status.CHECKING)
        schedule.start(proposal, only)
