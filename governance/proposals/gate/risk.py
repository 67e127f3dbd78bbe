"""How much harm a proposal could do, which decides how many people must approve it."""

from collections.abc import Iterable

from governance.proposals.models import Finding, Proposal, Purpose
from governance.verifiers.base import Risk, Severity
from memory.documents.snapshots import snapshot
from memory.formats.entries import Kind, Op

ORDER = tuple(Risk)


def assess(proposal: Proposal, findings: Iterable[Finding] = ()) -> tuple[Risk, str]:
    """The risk, and the weightiest reason for it."""
    reasons = [_by_kind(proposal)]
    is_shared = bool(proposal.document and proposal.document.agents.count() > 1)
    if is_shared:
        reasons.append((Risk.MEDIUM, "several agents follow this document"))
    for finding in findings:
        reasons.append(
            (Risk(finding.risk), f"of a finding of the {finding.found_by.verifier} check")
        )
        if finding.severity == Severity.BLOCK:
            reasons.append((Risk.HIGH, "a check failed"))
        elif finding.severity == Severity.WARN and is_shared:
            reasons.append((Risk.HIGH, "it has a warning, and several agents would follow it"))
        elif finding.severity == Severity.WARN:
            reasons.append((Risk.MEDIUM, "it has a warning"))
    return max(reasons, key=lambda reason: ORDER.index(reason[0]))


def _by_kind(proposal: Proposal) -> tuple[Risk, str]:
    if not proposal.changes_text:
        if proposal.purpose != Purpose.ATTACH and snapshot(proposal.document).locked:
            return Risk.HIGH, "it takes locked entries away from an agent"
        return Risk.MEDIUM, "it changes which documents an agent follows"
    if proposal.subject_id:
        return Risk.LOW, "it is served for one person only"
    if proposal.purpose == Purpose.CREATE:
        if proposal.is_machine_made and proposal.kind in (Kind.RULEBOOK, Kind.CORE, Kind.FILE):
            return Risk.HIGH, "it is a whole new document from an agent, so all of it needs reading"
        return Risk.MEDIUM, "it is a new document"
    if proposal.kind != Kind.RULEBOOK:
        return Risk.MEDIUM, f"it changes a {proposal.get_kind_display()}"
    if not proposal.current.counts.keys() <= {Op.ADD, Op.RESPACE}:
        return Risk.MEDIUM, "it changes existing rules"
    if proposal.is_machine_made:
        return Risk.MEDIUM, "an added rule can do whatever an edit can"
    return Risk.LOW, "a person wrote it, and it only adds to a rulebook"
