"""The warnings that reviewers waived, and why."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from audit.models import Event
from governance.compliance.reports.period_log import PeriodLog
from governance.compliance.reports.wording import LEFT_OUT, title_of
from governance.proposals import selectors
from governance.proposals.models import Finding
from governance.proposals.templatetags.proposals import verifier_title

_GONE = "Its proposal has since been erased or aged out."


@dataclass(frozen=True)
class WaivedWarning:
    at: datetime
    by: str
    proposal_id: str
    document: str = "a document"
    warning: str = _GONE
    reason: str = _GONE
    outcome: str = "no longer kept"


def waivers(log: PeriodLog, changed: Collection[str]) -> list[WaivedWarning]:
    """Those of the period, and any others on the proposals that it applied."""
    events = log.ever("finding.waived")
    return [_waiver(log, each) for each in events if log.covers(each) or each.target in changed]


def _waiver(log: PeriodLog, event: Event) -> WaivedWarning:
    by, key = log.name(event.actor), event.data["finding"]
    proposal = selectors.proposals(log.actor).filter(id=event.target).first()
    if proposal is None:
        return WaivedWarning(event.at, by, event.target)
    findings = Finding.objects.filter(found_by__revision__proposal=proposal, key=key)
    finding = findings.select_related("found_by").last()
    stored = proposal.waivers.filter(finding=key).first()
    warning = "A warning that later checks no longer gave."
    reason = stored.reason if stored else "It is no longer kept."
    if finding:
        message = LEFT_OUT if proposal.subject_id else finding.message
        warning = f"{verifier_title(finding.found_by.verifier)}: {message}"
    return WaivedWarning(
        event.at,
        by,
        proposal.id,
        title_of(proposal.document or proposal),
        warning,
        LEFT_OUT if proposal.subject_id else reason,
        proposal.get_status_display().lower(),
    )
