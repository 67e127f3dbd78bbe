"""Outside CI posting its check. That can hold a proposal back, and never approves one."""

from governance.evaluation.tester import Tester
from governance.proposals import events, selectors
from governance.proposals.checks import ci, schedule
from governance.proposals.gate import after_checks
from governance.proposals.models import Check, CheckStatus, Finding, Posting
from governance.verifiers.base import Risk, Severity
from memory.clean_input import clean_note
from memory.errors import Conflict, Invalid
from memory.web.allowed_addresses import parse_url
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

POSTABLE = (CheckStatus.PASSED, CheckStatus.WARNED, CheckStatus.FAILED, CheckStatus.ERRORED)
#: CI's own words are for people. An agent reads only these.
_FINDINGS = {
    CheckStatus.WARNED: (Severity.WARN, "Outside CI passed this revision with a warning."),
    CheckStatus.FAILED: (Severity.BLOCK, "Outside CI failed this revision."),
}


def post_check(
    tester: Tester,
    proposal_id: str,
    digest: str,
    status: CheckStatus,
    *,
    summary: str = "",
    url: str = "",
) -> Check:
    """A later result for the same revision replaces the earlier one."""
    if status not in POSTABLE:
        raise Invalid(f"The status is one of {', '.join(POSTABLE)}.")
    summary = clean_note(summary, "A summary", required=False)
    url = url and parse_url(url).geturl()
    with locked(tester.workspace):
        proposal = ci.proposal(tester, proposal_id)
        # This also keeps out a summary that quotes what has been erased since.
        if digest != ci.candidate(proposal)["digest"]:
            raise Conflict(
                "The candidate has changed since it was fetched. Fetch it, and test it again.",
                code="stale",
            )
        name, revision = ci.PREFIX + tester.key.name, proposal.current
        revision.checks.filter(verifier=name).delete()
        check = revision.checks.create(
            verifier=name,
            status=status,
            detail="Outside CI could not finish." if status == CheckStatus.ERRORED else "",
            context=schedule.outside_context(revision),
        )
        Posting.objects.create(posted_as=check, key=tester.id, summary=summary, url=url)
        if status in _FINDINGS:
            severity, message = _FINDINGS[status]
            # Nothing says that two warnings are the same one, so each needs its own waiver.
            key = check.id.replace("chk_", "fnd_")
            Finding.objects.create(
                found_by=check,
                key=key,
                severity=severity,
                code=status,
                message=message,
                risk=Risk.LOW,
            )
        events.record(events.CHECK_POSTED, tester, proposal, check=name, status=status)
        if not schedule.are_running(proposal):
            system = Actor.system(tester.workspace, tester.correlation)
            after_checks.conclude(system, selectors.reviewed_proposal(system, proposal.id))
    return check
