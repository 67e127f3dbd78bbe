from dataclasses import dataclass
from datetime import date, datetime

from django.utils import timezone

from governance.compliance.integrity.actions import require_auditor
from governance.compliance.reports.changes import Change, change, change_events
from governance.compliance.reports.emergencies import Emergency, emergencies
from governance.compliance.reports.evidence import Evidence, evidence
from governance.compliance.reports.period_log import PeriodLog
from governance.compliance.reports.policy import PolicyChange, policy_changes
from governance.compliance.reports.subject_requests import HandledRequest, subject_requests
from governance.compliance.reports.waivers import WaivedWarning, waivers
from memory.workspaces.actors import Actor


@dataclass(frozen=True)
class OversightReport:
    workspace: str
    since: date
    until: date
    made_at: datetime
    made_by: str
    is_complete: bool
    change_count: int
    changes: list[Change]
    waivers: list[WaivedWarning]
    emergencies: list[Emergency]
    policy: list[PolicyChange]
    requests: list[HandledRequest]
    evidence: Evidence

    @property
    def is_period_over(self) -> bool:
        return self.until < self.made_at.date()


def require_reader(actor: Actor) -> None:
    require_auditor(actor, "read the oversight report")


def oversight_report(
    actor: Actor, since: date, until: date, *, most_changes: int | None = None
) -> OversightReport:
    """Days are in UTC, and inclusive."""
    require_reader(actor)
    log = PeriodLog(actor, since, until)
    events = change_events(log)
    waived = waivers(log, {event.target for event in events})
    changes = [change(log, event) for event in events[:most_changes]]
    for each in changes:
        each.waivers = [one for one in waived if one.proposal_id == each.proposal_id]
    return OversightReport(
        workspace=actor.workspace.name,
        since=since,
        until=until,
        made_at=timezone.now(),
        made_by=log.name(actor.id),
        is_complete=not log.unread,
        change_count=len(events),
        changes=changes,
        waivers=waived,
        emergencies=emergencies(log),
        policy=list(policy_changes(log)),
        requests=subject_requests(log),
        evidence=evidence(log),
    )
