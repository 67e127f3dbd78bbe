"""Running verifiers on a revision and storing what they find. This is the body of a job."""

import hashlib
import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from governance.evaluation.replay import Outcome
from governance.proposals.checks import endpoints, schedule
from governance.proposals.models import LACKS_SETUP, Check, CheckStatus, Finding
from governance.verifiers.base import Candidate, Report, Risk, Rung, Severity
from governance.verifiers.registry import all_verifiers
from memory.jobs.registry import AskedToWait
from memory.web.outages import is_outage

logger = logging.getLogger("governance.proposals.verification")


@dataclass
class Result:
    status: CheckStatus
    detail: str = ""
    figures: dict[str, object] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    alike: Sequence[str] = ()


def run_verifier(calls: endpoints.Calls, candidate: Candidate) -> Result:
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
    except endpoints.NotSent as reason:
        return Result(CheckStatus.ERRORED, str(reason))
    except AskedToWait:
        raise
    except Exception as error:
        if is_outage(error):
            raise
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
    outage = {schedule.OUTAGE: True} if report.error and report.is_outage else {}
    return Result(
        CheckStatus.FAILED if Severity.BLOCK in severities else status,
        detail=report.error,
        figures=json.loads(json.dumps({**report.figures, **outage}, allow_nan=False)),
        findings=list(findings.values()),
        alike=report.alike,
    )
