"""Moving a proposal between states."""

from collections.abc import Collection

from django.db.models import Q
from django.utils import timezone

from governance.proposals import events, revisions, topics
from governance.proposals.models import (
    OPEN,
    REPORT_JOB,
    CheckStatus,
    Proposal,
    Purpose,
    Status,
    StoredChange,
    Verdict,
)
from memory.documents import trials
from memory.documents.models import Document, Ending
from memory.errors import Conflict, Refusal
from memory.jobs.queue import enqueue
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock

#: Past this many changed entries, trying every open proposal is cheaper than asking which to try.
_FEW_ENTRIES = 500


def require_open(proposal: Proposal) -> None:
    if not proposal.is_open:
        raise Conflict(f"This proposal is already {proposal.status}.", code="closed")


@needs_lock
def move(actor: Actor, proposal: Proposal, status: Status, detail: str = "") -> None:
    if proposal.is_drill and status in (Status.BLOCKED, Status.CONFLICTED):
        # Nobody would ever revise it.
        status, detail = Status.WITHDRAWN, "This was a drill, which could no longer be decided."
    end_trial(actor, proposal)
    proposal.status, proposal.detail, proposal.status_since = status, detail, timezone.now()
    proposal.expires_at = None
    proposal.save()
    if status == Status.CONFLICTED or not proposal.is_open:
        drop_waiting_checks(proposal, f"The proposal was {status} first.")
    events.record(events.BECAME[status], actor, proposal, risk=proposal.risk)
    topics.status_changed(actor, proposal)
    if proposal.pull_request_id:
        enqueue(REPORT_JOB, proposal.pull_request_id, workspace=actor.workspace_id)


@needs_lock
def end_trial(actor: Actor, proposal: Proposal) -> None:
    """Whatever takes a proposal off trial stops its candidate, and uses up its approvals."""
    if proposal.status != Status.ON_TRIAL:
        return
    void_approvals(proposal)
    trial = proposal.latest_trial
    if proposal.document and trial and not trial.ended_at:
        trials.end(actor, proposal.document, Ending.PROPOSAL)


@needs_lock
def drop_waiting_checks(proposal: Proposal, why: str) -> None:
    waiting = proposal.current.checks.filter(status=CheckStatus.PENDING)
    waiting.update(status=CheckStatus.SKIPPED, detail=why)


@needs_lock
def void_approvals(proposal: Proposal) -> None:
    live = proposal.decisions.filter(verdict=Verdict.APPROVE, ended_at=None)
    live.update(ended_at=timezone.now())


@needs_lock
def mark_if_conflicted(actor: Actor, proposal: Proposal) -> bool:
    try:
        revisions.merged_into_live(proposal, revisions.changes_of(proposal.current))
    except Refusal as refusal:
        move(actor, proposal, Status.CONFLICTED, refusal.detail)
        return True
    return False


@needs_lock
def mark_conflicts(
    actor: Actor, document: Document, changed: Collection[str] | None = None
) -> None:
    """After a document changed, mark the proposals that can no longer apply.

    ``changed`` narrows the search to those that touch these entries.
    """
    rivals = actor.workspace.proposals.filter(status__in=OPEN).exclude(status=Status.CONFLICTED)
    on_document = rivals.filter(document=document)
    if changed is not None and len(changed) <= _FEW_ENTRIES:
        touching = Q(entry__in=changed) | Q(anchor__in=changed) | ~Q(path="")
        rows = StoredChange.objects.filter(touching, revision__in=on_document.values("current"))
        found = list(on_document.filter(current__in=rows.values("revision")))
    else:
        wanting_name = Q(purpose__in=[Purpose.CREATE, Purpose.ATTACH], name=document.name)
        found = list(rivals.filter(Q(document=document) | wanting_name))
    system = Actor.system(actor.workspace, correlation=actor.correlation)
    for proposal in found:
        mark_if_conflicted(system, proposal)
