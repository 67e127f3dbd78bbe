"""Putting a proposal in the queue, unless it is there already."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from django.utils import timezone

from governance.proposals import drafts, events, groups, revisions, selectors
from governance.proposals.checks import schedule
from governance.proposals.drafts import Draft
from governance.proposals.gate import lifecycle, risk
from governance.proposals.models import (
    OPEN,
    Decision,
    Proposal,
    Purpose,
    RepeatEvidence,
    Revision,
    SecondReview,
    Status,
    Verdict,
)
from governance.proposals.oversight import pauses, sampling
from memory import limits
from memory.clean_input import clean_note, clean_text
from memory.errors import TooMany
from memory.formats.entries import Change
from memory.formats.trial_plan import TrialPlan
from memory.jobs.queue import enqueue
from memory.records.models import Trust
from memory.records.selectors import servable_among
from memory.web.forms import beside
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock
from memory.workspaces.policy import BrokenPolicy, Policy

REPEATABLE = [status for status in (*OPEN, Status.REJECTED) if status != Status.CONFLICTED]


class Submitted(NamedTuple):
    proposal: Proposal
    is_repeat: bool = False


@needs_lock
def submit(actor: Actor, proposal: Proposal, draft: Draft, changes: Sequence[Change]) -> Submitted:
    # A repeat stores no rationale, but is refused for one just as the first would be.
    with beside("rationale"):
        clean_note(draft.rationale, "A rationale")
    evidence = drafts.check_evidence(actor, draft.evidence)
    proposal.proposer, proposal.agent = actor.id, actor.agent
    proposal.fingerprint = drafts.fingerprint(proposal, changes, draft.moves_to)
    repeated = selectors.proposals(actor).filter(
        fingerprint=proposal.fingerprint, status__in=REPEATABLE
    )
    if earlier := repeated.order_by("id").last():
        _count_repeat(actor, earlier, evidence)
        return Submitted(earlier, is_repeat=True)
    _refuse_flood(actor)
    add_revision(actor, proposal, draft, changes, number=1)
    system = Actor.system(actor.workspace, actor.correlation)
    _carry_objections_over(system, proposal)
    if actor.agent:
        policy = _policy(actor)
        pauses.pause_if_jumped(system, actor.agent, policy)
        if policy.drills and sampling.happens(policy.drill_share):
            enqueue("proposals.drill", actor.agent.id, workspace=actor.workspace_id)
    return Submitted(proposal)


@needs_lock
def add_revision(
    actor: Actor,
    proposal: Proposal,
    draft: Draft,
    changes: Sequence[Change],
    *,
    number: int,
    trial: dict[str, Any] | None = None,
    is_reissue: bool = False,
) -> None:
    lifecycle.end_trial(actor, proposal)
    revision = Revision(
        proposal=proposal,
        number=number,
        author=proposal.proposer if proposal.is_drill and not is_reissue else actor.id,
        base_version=draft.base_version or 0,
        rationale=clean_note(draft.rationale, "A rationale"),
        evidence=list(dict.fromkeys(draft.evidence)),
        path=clean_text(draft.path, "The path"),
        encoding=draft.encoding,
        moved_from=clean_text(draft.moved_from, "The path"),
        trial=trial,
        is_reissue=is_reissue,
    )
    revisions.store(proposal, revision, changes)
    proposal.status, proposal.detail, proposal.status_since = Status.CHECKING, "", timezone.now()
    proposal.group, proposal.yields_to, proposal.expires_at = "", "", None
    proposal.risk, _ = risk.assess(proposal)
    proposal.save()
    if number > 1:
        groups.passed_over(proposal).update(yields_to="")
    event = events.OPENED if number == 1 else events.REVISED
    events.record(event, actor, proposal, digest=revision.digest)
    if not lifecycle.mark_if_conflicted(Actor.system(actor.workspace, actor.correlation), proposal):
        schedule.start(proposal)


@needs_lock
def supersede(actor: Actor, proposal: Proposal, draft: Draft, changes: Sequence[Change]) -> None:
    """Give an open proposal other changes, which voids its approvals."""
    earlier = proposal.current
    # Entries that a rollback would restore, or that were since revoked, get ids of their own.
    if proposal.purpose != Purpose.ROLLBACK:
        changes = revisions.keeping_ids(changes, revisions.changes_of(earlier))
    if proposal.document:
        proposal.purpose = Purpose.EDIT
    drafts.check_evidence(actor, [each for each in draft.evidence if each not in earlier.evidence])
    lifecycle.drop_waiting_checks(proposal, "A new revision came first.")
    lifecycle.void_approvals(proposal)
    proposal.fingerprint = drafts.fingerprint(proposal, changes, draft.moves_to)
    add_revision(actor, proposal, draft, changes, number=earlier.number + 1, trial=earlier.trial)


@needs_lock
def reopen(actor: Actor, proposal: Proposal, new_evidence: Sequence[str] = ()) -> None:
    """Put a rejected proposal back, as a new revision so that all of it is checked again."""
    earlier = proposal.current
    draft = _draft_of(earlier, new_evidence)
    live = proposal.decisions.filter(ended_at=None).exclude(verdict=Verdict.REQUEST_CHANGES)
    live.update(ended_at=timezone.now())
    proposal.repeat_evidence.filter(record__in=new_evidence).delete()
    SecondReview.objects.filter(proposal=proposal, decided_at=None).delete()
    events.record(events.REOPENED, actor, proposal)
    add_revision(
        actor,
        proposal,
        draft,
        revisions.changes_of(earlier),
        number=earlier.number + 1,
        trial=earlier.trial,
    )


@needs_lock
def reissue(actor: Actor, proposal: Proposal, plan: TrialPlan | None) -> None:
    """The same text as a new revision, so that approving a trial is never approving for all."""
    earlier = proposal.current
    lifecycle.drop_waiting_checks(proposal, "A new revision came first.")
    lifecycle.void_approvals(proposal)
    add_revision(
        actor,
        proposal,
        _draft_of(earlier),
        revisions.changes_of(earlier),
        number=earlier.number + 1,
        trial=plan.model_dump() if plan else None,
        is_reissue=True,
    )


def _draft_of(earlier: Revision, new_evidence: Sequence[str] = ()) -> Draft:
    return Draft(
        rationale=earlier.rationale,
        base_version=earlier.base_version,
        evidence=[*new_evidence, *earlier.evidence][: limits.EVIDENCE],
        path=earlier.path,
        encoding=earlier.encoding,
        moved_from=earlier.moved_from,
    )


def _carry_objections_over(system: Actor, proposal: Proposal) -> None:
    """Withdrawing a proposal and making it anew must not be a way to be rid of an objection."""
    standing = Decision.objects.filter(
        proposal__fingerprint=proposal.fingerprint,
        proposal__status=Status.WITHDRAWN,
        verdict=Verdict.REQUEST_CHANGES,
        ended_at=None,
    )
    for objection in {each.reviewer: each for each in standing}.values():
        Decision.objects.filter(id=objection.id).update(ended_at=timezone.now())
        carried = proposal.decisions.create(
            revision=proposal.current,
            reviewer=objection.reviewer,
            verdict=objection.verdict,
            reason=objection.reason,
        )
        events.record(events.OBJECTION_CARRIED, system, proposal, decision=carried.id)


def _count_repeat(actor: Actor, proposal: Proposal, evidence: Sequence[str]) -> None:
    proposal.repeats += 1
    proposal.save(update_fields=["repeats"])
    events.record(events.REPEATED, actor, proposal)
    if not evidence:
        return
    kept = set(proposal.repeat_evidence.values_list("record", flat=True))
    new = [each for each in evidence if each not in {*kept, *proposal.current.evidence}]
    if proposal.status == Status.REJECTED and _is_reason_to_reopen(proposal, new):
        _refuse_flood(actor)
        reopen(actor, proposal, new)
    else:
        RepeatEvidence.objects.bulk_create(
            RepeatEvidence(proposal=proposal, record_id=each)
            for each in new[: max(0, limits.EVIDENCE - len(kept))]
        )


def _is_reason_to_reopen(proposal: Proposal, new_evidence: Sequence[str]) -> bool:
    """Once only: an agent states its records' sources itself, so it could ask for ever."""
    trusted = servable_among(new_evidence).filter(trust=Trust.TRUSTED, is_echo=False)
    return trusted.exists() and proposal.decisions.filter(verdict=Verdict.REJECT).count() == 1


def _policy(actor: Actor) -> Policy:
    # A broken policy keeps the gate shut, but need not lose what agents send meanwhile.
    with suppress(BrokenPolicy):
        return actor.workspace.policy
    return Policy()


def _refuse_flood(actor: Actor) -> None:
    if actor.agent is None:
        return
    cap = _policy(actor).open_proposals_per_agent
    if (count := selectors.proposals(actor).filter(status__in=OPEN).count()) >= cap:
        raise TooMany(
            f"This agent has {count} open proposals, and its cap is {cap}. Wait for decisions, or "
            "withdraw those that no longer matter."
        )
