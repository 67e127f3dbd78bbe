"""Running a judge over the shipped edits and the team's own decisions, as a check would run it."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice

from django.db.models import Q

from governance.evaluation import events
from governance.evaluation import selectors as evaluation
from governance.evaluation.actions.token_use import PAST_THE_CAP, count_tokens
from governance.evaluation.chat import account_of, wait_if_asked
from governance.evaluation.judge.examinee import Examinee
from governance.evaluation.judge.labelled_edits import Labelled, shipped
from governance.evaluation.models import Measurement, Measuring
from governance.proposals import revisions
from governance.proposals.checks.judge import brief_of
from governance.proposals.models import CHANGING_TEXT, Decision, Proposal, Status, Verdict
from memory.documents.snapshots import snapshot
from memory.errors import Conflict, Refusal
from memory.jobs.queue import enqueue
from memory.web.outbound import CallFailed
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

JOB = "proposals.measure_judge"
#: Of approvals, and as many of rejections.
PAST_DECISIONS = 25
CALLS_AT_ONCE = 4
LEAST_TOKENS_EACH = 1_200
#: So many failed calls in a row say nothing of the model, and end the test.
FAILURES_IN_A_ROW = 12


def start(actor: Actor) -> Measurement:
    """Gives the one that is under way, if there is one."""
    actor.require_admin("test the judge")
    with locked(actor.workspace):
        if (judge := evaluation.judge_of(actor.workspace)) is None:
            raise Conflict(
                "No judge is set up. Add one under Settings, Judge, or set MNEMOGATE_JUDGE_URL."
            )
        if evaluation.is_past_token_cap(actor.workspace, after=len(shipped()) * LEAST_TOKENS_EACH):
            raise Conflict(
                "A test would use up this month's cap on the judge's tokens. Raise it first."
            )
        measurement, is_new = actor.workspace.measurements.get_or_create(
            judge=judge.fingerprint, status=Measuring.RUNNING
        )
        if is_new:
            events.JUDGE_MEASURED.record(actor, actor.workspace_id)
            enqueue(JOB, measurement.id, workspace=actor.workspace_id)
    return measurement


def carry_out(measurement_id: str) -> None:
    """The job. Each answer is kept as it comes, so a wait or a crash costs none again."""
    if measurement := _running(measurement_id):
        try:
            _measure(measurement)
        except Conflict as stopped:
            _save(measurement, status=Measuring.FAILED, detail=stopped.detail)
        else:
            _save(measurement, status=Measuring.COMPLETED, is_unfit=measurement.shipped.is_unfit)


def give_up(measurement_id: str) -> None:
    if measurement := _running(measurement_id):
        why = "It kept failing, or being told to wait. The worker's log says more."
        _save(measurement, status=Measuring.FAILED, detail=why)


def _measure(measurement: Measurement) -> None:
    workspace, results = measurement.workspace, measurement.results
    judge = evaluation.judge_of(workspace)
    if judge is None or judge.fingerprint != measurement.judge:
        raise Conflict("The judge was changed while it was being tested.")
    examples, past = shipped(), _past_decisions(Actor.system(workspace))
    _save(measurement, total=len(examples) + len(past))
    # The team's own are read only when their turn comes, as they can be erased meanwhile.
    waiting = (
        each
        for some in (examples, _as_labelled(key for key in past if key not in results))
        for each in some
        if each.id not in results
    )
    second = evaluation.second_judge_of(judge)
    # A local server answers one call at a time, and its queue must not count against the model.
    judge.seconds, second.seconds = (CALLS_AT_ONCE * each.seconds for each in (judge, second))
    examinee = Examinee(judge, second, workspace.policy.judge_policy)
    answered_before, failures = len(results), 0
    with ThreadPoolExecutor(CALLS_AT_ONCE, "judge") as pool:
        while some := list(islice(waiting, CALLS_AT_ONCE)):
            workspace.refresh_from_db()
            if evaluation.is_past_token_cap(workspace):
                raise Conflict(PAST_THE_CAP)
            outcomes = list(pool.map(examinee.hear, [each.brief for each in some]))
            failed = [each for each, _ in outcomes if isinstance(each, CallFailed)]
            for each, (outcome, _) in zip(some, outcomes, strict=True):
                if not isinstance(outcome, CallFailed):
                    results[each.id], failures = [each.label, outcome], 0
                elif not outcome.retry_after:
                    results[each.id], failures = [each.label, None], failures + 1
            tokens = sum(tokens for _, tokens in outcomes)
            count_tokens(Actor.system(workspace), tokens)
            _save(measurement, results=results, tokens=measurement.tokens + tokens)
            for failure in failed:
                wait_if_asked(failure, has_progressed=len(results) > answered_before)
                if failure.retry_after or failures >= FAILURES_IN_A_ROW:
                    raise Conflict(f"The judge could not be asked. {account_of(failure)}")


def _past_decisions(system: Actor) -> list[str]:
    """Subjects' own blocks are left out: a test is no reason to send them anywhere."""
    decided = system.workspace.proposals.filter(
        purpose__in=CHANGING_TEXT, subject=None, is_drill=False
    ).order_by("-id")
    by_a_person = Decision.objects.filter(verdict=Verdict.REJECT, ended_at=None).values("proposal")
    return [
        key
        for which in (Q(status=Status.APPLIED), Q(status=Status.REJECTED, id__in=by_a_person))
        for key in decided.filter(which).values_list("id", flat=True)[:PAST_DECISIONS]
    ]


def _as_labelled(proposal_ids: Iterator[str]) -> Iterator[Labelled]:
    for key in proposal_ids:
        with suppress(Proposal.DoesNotExist, Refusal):
            proposal = Proposal.objects.select_related("current", "document").get(id=key)
            base = revisions.base_of(proposal, proposal.current)
            edits = revisions.merged_into_base(proposal, proposal.current).edits
            if edits and not any(
                each.entry.id in snapshot(proposal.document).restricted for each in edits
            ):
                label = "approved" if proposal.status == Status.APPLIED else "rejected"
                yield Labelled(key, label, brief_of(proposal, base, edits))


def _running(measurement_id: str) -> Measurement | None:
    found = Measurement.objects.filter(id=measurement_id, status=Measuring.RUNNING)
    return found.select_related("workspace").first()


def _save(measurement: Measurement, **values: object) -> None:
    vars(measurement).update(values)
    with locked(measurement.workspace):
        Measurement.objects.filter(id=measurement.id).update(**values)
