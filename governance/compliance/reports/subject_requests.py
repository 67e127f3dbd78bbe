"""The subject requests of a period, with nothing that says whose they were."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from django.db.models import Q

from governance.compliance.models import SubjectRequest
from governance.compliance.reports.period_log import REQUEST_STEPS, PeriodLog


@dataclass(frozen=True)
class HandledRequest:
    reference: str
    type: str
    received_on: date
    due_on: date
    answered_on: date | None
    status: str
    handlers: list[str]


def subject_requests(log: PeriodLog) -> list[HandledRequest]:
    """Those that were waiting at any time in the period, or were acted on in it."""
    began = datetime.combine(log.since, time.min, UTC)
    waiting = Q(received_on__lte=log.until) & (Q(completed_at=None) | Q(completed_at__gte=began))
    acted_on = Q(id__in={event.target for event in log.during(*REQUEST_STEPS)})
    found = log.actor.workspace.subject_requests.filter(waiting | acted_on)
    return [_handled(log, each) for each in found.order_by("received_on", "id")]


def _handled(log: PeriodLog, request: SubjectRequest) -> HandledRequest:
    answered_on = request.completed_at.date() if request.completed_at else None
    is_late = answered_on is not None and answered_on > request.due_on
    lateness = ", overdue" if request.is_overdue else ", late" if is_late else ""
    acted = [event.actor for event in log.on(request.id, *REQUEST_STEPS)]
    return HandledRequest(
        request.case,
        request.type,
        request.received_on,
        request.due_on,
        answered_on,
        request.status
        + lateness
        + ", but for data then under a hold" * bool(request.result.get("held")),
        log.names(filter(None, [*acted, request.officer])),
    )
