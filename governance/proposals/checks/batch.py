"""Checking several proposals as one change: each is verified on top of those before it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from governance.evaluation.replay import Outcome
from governance.proposals import revisions
from governance.proposals.checks import endpoints, schedule
from governance.proposals.checks.candidates import candidate_of
from governance.proposals.checks.run_verifier import run_verifier
from governance.proposals.models import Check, CheckStatus, Proposal
from governance.verifiers.base import Candidate, Risk, Severity
from governance.verifiers.duplicate import ALREADY_THERE
from governance.verifiers.registry import all_verifiers
from memory import embedder
from memory.documents.snapshots import snapshot
from memory.errors import Conflict, Refusal
from memory.formats.entries import EntryData, Kind
from memory.formats.merge import merge


class _Calls(endpoints.Calls):
    def are_wanted(self) -> bool:
        return True


def verify(proposals: Sequence[Proposal]) -> None:
    """Raise a conflict that names the first proposal which a reviewer should look at again."""
    results: dict[str | None, Sequence[EntryData]] = {}
    last = {proposal.document_id: proposal for proposal in proposals}
    for proposal in proposals:
        is_last = last[proposal.document_id] is proposal
        try:
            candidate = _on_top(proposal, results)
        except Refusal as refusal:
            raise Conflict(refusal.detail, proposal=proposal.id) from None
        results[proposal.document_id] = candidate.merged.entries
        if fault := next(_faults(proposal, candidate, is_last), ""):
            raise Conflict(fault, proposal=proposal.id)


def _on_top(proposal: Proposal, results: dict[str | None, Sequence[EntryData]]) -> Candidate:
    live = results.get(proposal.document_id, snapshot(proposal.document).entries)
    merged = merge(Kind(proposal.kind), live, revisions.changes_of(proposal.current))
    candidate = candidate_of(proposal, slow=False, instead=results)
    model = embedder.expected(wait=True)
    return replace(candidate, live=live, merged=merged, rivals=(), embedder=model)


def _faults(proposal: Proposal, candidate: Candidate, is_last: bool) -> Iterator[str]:
    """Slow verifiers judge the outcome rather than the step, so they run once for a document."""
    outdated = schedule.outdated(proposal)
    for name in schedule.needed(proposal):
        verifier = all_verifiers().get(name)
        if verifier and verifier.whole_document:
            if verifier.slow and not is_last:
                continue
        elif name not in outdated:
            continue
        check = Check(revision=proposal.current, verifier=name)
        result = run_verifier(_Calls(proposal, check), candidate)
        title = verifier.title if verifier else name
        for finding in result.findings:
            is_grave = finding.severity != Severity.NOTE or finding.risk == Risk.HIGH
            if is_grave or finding.code == ALREADY_THERE:
                yield f"{title}: {finding.message}"
        if schedule.OUTAGE in result.figures:
            raise schedule.service_down(name, result.detail)
        if result.status == CheckStatus.ERRORED:
            yield f"{title}: {result.detail}"
        if any(map(_newly_fails, result.outcomes)):
            yield f"{title}: a case that passes now would fail."


def _newly_fails(outcome: Outcome) -> bool:
    return bool(outcome.current.score.passed) and outcome.candidate.score.passed is False
