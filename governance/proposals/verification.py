"""Running verifiers on a revision and storing what they find. This is the body of a job."""

import hashlib
import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from governance.evaluation.replaying import Outcome
from governance.proposals import calling, checks, groups, lifecycle, merge_queue, risk, selectors
from governance.proposals.candidates import candidate_of
from governance.proposals.models import LACKS_SETUP, Check, CheckStatus, Finding, Proposal, Status
from governance.proposals.requirements import Standing
from governance.verifiers.base import Candidate, Report, Risk, Rung, Severity
from governance.verifiers.registry import all_verifiers
from memory.errors import Refusal
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.policy import BrokenPolicy

logger = logging.getLogger(__name__)


@dataclass
class Result:
    status: CheckStatus
    detail: str = ""
    figures: dict[str, object] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    alike: Sequence[str] = ()


def run(proposal_id: str, job: str) -> None:
    _answer_checks(proposal_id, job, _verify)


def give_up(proposal_id: str, job: str) -> None:
    """The job has failed or killed its worker again and again."""
    failure = Result(CheckStatus.ERRORED, "It could not be completed. The worker's log says why.")
    _answer_checks(proposal_id, job, lambda _, waiting: [failure] * len(waiting))


def _answer_checks(
    proposal_id: str, job: str, answer: Callable[[Proposal, list[Check]], list[Result]]
) -> None:
    found = Proposal.objects.select_related("workspace", "current", "document", "agent")
    proposal = found.filter(id=proposal_id).first()
    if proposal is None:
        return
    pending = proposal.current.checks.filter(status=CheckStatus.PENDING)
    waiting = [check for check in pending if checks.job_of(check.verifier) == job]
    if not waiting:
        return
    for check in waiting:
        check.context = checks.context_of(proposal, check.verifier)

    system = Actor.system(proposal.workspace)
    try:
        results = answer(proposal, waiting)
    except Refusal:
        # It can no longer be merged. If the lock shows otherwise, the job is tried again.
        with locked(proposal.workspace):
            proposal = selectors.proposal(system, proposal_id)
            if checks.are_running(proposal) and not lifecycle.mark_if_conflicted(system, proposal):
                raise
            merge_queue.advance(system, proposal)
        return

    with locked(proposal.workspace):
        if _store(proposal, waiting, results) and not checks.are_running(proposal):
            conclude(system, selectors.reviewed_proposal(system, proposal_id))


def _verify(proposal: Proposal, waiting: list[Check]) -> list[Result]:
    if not proposal.changes_text:
        return [Result(CheckStatus.SKIPPED, checks.NO_TEXT)] * len(waiting)
    try:
        candidate = candidate_of(proposal, slow=checks.job_of(waiting[0].verifier) != checks.QUICK)
    except BrokenPolicy as broken:
        return [Result(CheckStatus.ERRORED, broken.detail)] * len(waiting)
    return [run_verifier(calling.Calls(proposal, check), candidate) for check in waiting]


def run_verifier(calls: calling.Calls, candidate: Candidate) -> Result:
    check = calls.check
    verifier = all_verifiers().get(check.verifier)
    if verifier is None:
        return Result(
            CheckStatus.ERRORED, "Policy requires this verifier, but it is not installed."
        )
    try:
        if not verifier.without_endpoint:
            return _result(check, candidate, verifier.verify(candidate))
        if calls.proposal.is_drill and verifier.rung is Rung.TESTS:
            # The runner is the team's own agent, which must never be given a drill's text.
            return Result(CheckStatus.SKIPPED, "It was not replayed.")
        candidate, outcomes = calls.gather(candidate)
        if not calls.are_wanted():
            return Result(CheckStatus.SKIPPED, "A newer revision came first.")
        return replace(_result(check, candidate, verifier.verify(candidate)), outcomes=outcomes)
    except calling.NotSent as reason:
        return Result(CheckStatus.ERRORED, str(reason))
    except Exception as error:
        logger.exception("The verifier %s failed on %s.", check.verifier, check.revision_id)
        return Result(CheckStatus.ERRORED, f"The verifier failed with {type(error).__name__}.")


def _result(check: Check, candidate: Candidate, report: Report) -> Result:
    if report.skipped and not report.error:
        return Result(
            CheckStatus.SKIPPED, report.skipped, LACKS_SETUP if report.lacks_setup else {}
        )
    entry_revisions = {edit.entry.id: edit.entry.revision for edit in candidate.edits}
    findings = {}
    for found in report.findings:
        text = entry_revisions.get(found.entry) or f"{check.revision_id} {found.entry}"
        place = [text, found.start, found.related, found.about]
        identity = json.dumps([check.verifier, found.code, found.severity, *place])
        key = f"fnd_{hashlib.sha256(identity.encode()).hexdigest()[:24]}"
        findings[key] = Finding(
            found_by=check,
            key=key,
            severity=Severity(found.severity),
            code=found.code,
            message=found.message,
            entry=found.entry,
            start=found.start,
            end=found.end,
            risk=Risk(found.risk),
            related=found.related,
        )
    severities = {finding.severity for finding in findings.values()}
    status = CheckStatus.WARNED if Severity.WARN in severities else CheckStatus.PASSED
    # What was found before an error still stands.
    status = CheckStatus.ERRORED if report.error else status
    return Result(
        CheckStatus.FAILED if Severity.BLOCK in severities else status,
        detail=report.error,
        figures=json.loads(json.dumps(dict(report.figures), allow_nan=False)),
        findings=list(findings.values()),
        alike=report.alike,
    )


def _store(proposal: Proposal, waiting: list[Check], results: list[Result]) -> bool:
    """Store the results of the checks that are still wanted, and say whether any was."""
    stored = [
        (check, result)
        for check, result in zip(waiting, results, strict=True)
        if Check.objects.filter(id=check.id, status=CheckStatus.PENDING).update(
            status=result.status,
            detail=result.detail,
            figures=result.figures,
            context=check.context,
        )
    ]
    Finding.objects.bulk_create(finding for _, result in stored for finding in result.findings)
    for check, result in stored:
        if result.outcomes:
            calling.store_trials(proposal, check, result.outcomes)
        if result.alike:
            groups.join(proposal, result.alike)
    return bool(stored)


def conclude(system: Actor, proposal: Proposal) -> None:
    """Give it the risk and status that its checks call for. Outside CI may post one at any time."""
    if proposal.status == Status.APPROVED:
        merge_queue.advance(system, proposal)
    elif proposal.is_open and proposal.status != Status.CONFLICTED:
        standing = Standing(proposal)
        proposal.risk, _ = risk.assess(proposal, standing.findings)
        # A result that comes late ends a trial only if it finds something.
        goes_on = proposal.status == Status.ON_TRIAL and not standing.open_warnings
        status = Status.ON_TRIAL if goes_on else Status.PENDING
        if standing.blocks:
            status = Status.BLOCKED
        elif any(each.revision_id == proposal.current_id for each in standing.objections):
            status = Status.CHANGES_REQUESTED
        if status == proposal.status:
            proposal.save(update_fields=["risk"])
        else:
            lifecycle.move(system, proposal, status)
