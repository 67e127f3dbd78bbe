"""The job that answers a proposal's waiting checks, and stores what they found."""

from collections.abc import Callable

from governance.proposals import groups, selectors
from governance.proposals.checks import endpoints, schedule
from governance.proposals.checks.candidates import candidate_of, reach_candidate_of
from governance.proposals.checks.run_verifier import Result, run_verifier
from governance.proposals.gate import lifecycle, merge_queue
from governance.proposals.gate.after_checks import conclude
from governance.proposals.models import LACKS_SETUP, Check, CheckStatus, Finding, Proposal, Status
from governance.proposals.selectors.examined import Examiners
from governance.verifiers.judge import Judge
from governance.verifiers.registry import all_verifiers
from memory.errors import Refusal
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked, needs_lock
from memory.workspaces.policy import BrokenPolicy


def run(proposal_id: str, job: str) -> None:
    _answer_checks(proposal_id, job, _verify)
    if check := schedule.to_try_again(proposal_id, job).first():
        raise schedule.service_down(check.verifier, check.detail)


def give_up(proposal_id: str, job: str) -> None:
    """The job has failed or killed its worker again and again."""
    failure = Result(
        CheckStatus.ERRORED, "It kept failing, or being told to wait. The worker's log says more."
    )
    _answer_checks(proposal_id, job, lambda _, waiting: [failure] * len(waiting))


def _answer_checks(
    proposal_id: str, job: str, answer: Callable[[Proposal, list[Check]], list[Result]]
) -> None:
    found = Proposal.objects.select_related("workspace", "current", "document", "agent")
    proposal = found.filter(id=proposal_id).first()
    if proposal is None:
        return
    pending = schedule.unanswered().filter(revision=proposal.current)
    waiting = [check for check in pending if schedule.job_of(check.verifier) == job]
    if not waiting:
        return
    for check in waiting:
        check.context = schedule.context_of(proposal, check.verifier)

    system = Actor.system(proposal.workspace)
    try:
        results = answer(proposal, waiting)
    except Refusal:
        # It can no longer be merged. If the lock shows otherwise, the job is tried again.
        with locked(proposal.workspace):
            proposal = selectors.proposal(system, proposal_id)
            if schedule.are_running(proposal) and not lifecycle.mark_if_conflicted(
                system, proposal
            ):
                raise
            merge_queue.advance(system, proposal)
        return

    with locked(proposal.workspace):
        if not _store(proposal, waiting, results):
            return
        if _is_unread_after_all(proposal, waiting, results):
            merge_queue.send_back_unread(system, selectors.proposal(system, proposal_id))
        if not schedule.are_running(proposal):
            conclude(system, selectors.reviewed_proposal(system, proposal_id))


def _verify(proposal: Proposal, waiting: list[Check]) -> list[Result]:
    wanted = [check for check in waiting if proposal.changes_text or _reads_reach(check)]
    no_text = Result(CheckStatus.SKIPPED, schedule.NO_TEXT)
    if not wanted:
        return [no_text] * len(waiting)
    slow = schedule.job_of(waiting[0].verifier) != schedule.QUICK
    try:
        if proposal.changes_text:
            candidate = candidate_of(proposal, slow=slow)
        else:
            candidate = reach_candidate_of(proposal)
    except BrokenPolicy as broken:
        return [Result(CheckStatus.ERRORED, broken.detail)] * len(waiting)
    return [
        run_verifier(endpoints.Calls(proposal, check), candidate) if check in wanted else no_text
        for check in waiting
    ]


def _reads_reach(check: Check) -> bool:
    verifier = all_verifiers().get(check.verifier)
    return bool(verifier and verifier.reads_reach)


@needs_lock
def _store(proposal: Proposal, waiting: list[Check], results: list[Result]) -> bool:
    """Store the results of the checks that are still wanted, and say whether any was."""
    unanswered = schedule.unanswered().filter(id__in=[check.id for check in waiting])
    wanted = set(unanswered.values_list("id", flat=True))
    stored = [
        (check, result)
        for check, result in zip(waiting, results, strict=True)
        if check.id in wanted
        and Check.objects.filter(id=check.id).update(
            status=result.status,
            detail=result.detail,
            figures=result.figures,
            context=check.context,
        )
    ]
    for check, result in stored:
        if _asks_an_endpoint(check):
            _drop_overruled(proposal, check, result)
        elif check.status == CheckStatus.ERRORED and not _is_blank_error(result):
            check.findings.all().delete()
    Finding.objects.bulk_create(finding for _, result in stored for finding in result.findings)
    for check, result in stored:
        if result.outcomes:
            endpoints.store_results(proposal, check, result.outcomes)
        if result.alike:
            groups.join(proposal, result.alike)
    return bool(stored)


def _is_blank_error(result: Result) -> bool:
    """Then what an earlier try found, by words alone, stands."""
    return result.status == CheckStatus.ERRORED and not result.figures


def _asks_an_endpoint(check: Check) -> bool:
    verifier = all_verifiers().get(check.verifier)
    return bool(verifier and verifier.without_endpoint)


def _drop_overruled(proposal: Proposal, check: Check, result: Result) -> None:
    """The check has inherited the warnings of the one before it. Only a real answer clears them."""
    inherited = Finding.objects.filter(found_by=check)
    is_no_answer = (
        result.status == CheckStatus.ERRORED
        or result.figures == LACKS_SETUP
        or Examiners(proposal.workspace).is_by_unfit_judge(result.figures)
    )
    repeated = inherited.filter(key__in=[each.key for each in result.findings])
    (repeated if is_no_answer else inherited).delete()
    if result.status == CheckStatus.PASSED and inherited.exists():
        Check.objects.filter(id=check.id).update(status=CheckStatus.WARNED)


def _is_unread_after_all(proposal: Proposal, waiting: list[Check], results: list[Result]) -> bool:
    """Those who approved it had not been told that the judge would fail."""
    outcomes = {each.verifier: result.status for each, result in zip(waiting, results, strict=True)}
    is_approved = Proposal.objects.filter(id=proposal.id, status=Status.APPROVED)
    return outcomes.get(Judge.name) == CheckStatus.ERRORED and is_approved.exists()
