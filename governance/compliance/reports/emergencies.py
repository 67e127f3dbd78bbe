"""What people did at once, without a proposal: revocations, suspensions, erasures and the like."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Model

from audit.models import Event
from audit.registry import DECLARATIONS
from governance.compliance.activity.names import names_of, prefix_of
from governance.compliance.redaction.targets import target_of
from governance.compliance.reports.period_log import PeriodLog
from governance.compliance.reports.wording import LEFT_OUT, PERSONS_BLOCK, day, title_of
from governance.compliance.rights import scan
from governance.compliance.rights.redact import subject_of
from governance.proposals.models import Decision, Waiver
from memory.documents.models import Document, Entry
from memory.errors import NotFound
from memory.runs.models import Run

_REDACTED = {
    **dict.fromkeys(["ent", "erv"], "an entry"),
    **dict.fromkeys(["prp", "rev"], "a proposal"),
    "rec": "a record",
    "run": "a run",
    "cmt": "a comment",
}
_COPIES_IN = (Run, Decision, Waiver)


@dataclass(frozen=True)
class Emergency:
    at: datetime
    kind: str
    by: str
    what: str
    reason: str = ""
    #: What was revoked.
    text: str = ""
    note: str = ""


def emergencies(log: PeriodLog) -> list[Emergency]:
    found = [
        *(_revocation(log, each) for each in log.during("entry.revoked")),
        *(_revoked_key(log, each) for each in log.during("key.revoked", "check_key.revoked")),
        *(_suspension(log, each) for each in log.during("agent.suspended")),
        *(_incident(log, each) for each in log.during("incident.contained", "incident.lifted")),
        *_redactions(log),
        *_erasures(log),
    ]
    return sorted(found, key=lambda each: each.at)


def _document(log: PeriodLog, event: Event) -> Document | None:
    return log.actor.workspace.documents.filter(id=event.document).first()


def _revocation(log: PeriodLog, event: Event) -> Emergency:
    document = _document(log, event)
    head = (
        event.at,
        "revocation",
        log.name(event.actor),
        f"Revoked an entry of {title_of(document)}",
    )
    entry = Entry.objects.filter(document=document, id=event.data["entry"]).first()
    if document is None or entry is None:
        return Emergency(*head, note="The document and its text have since been erased.")
    if document.subject_id:
        return Emergency(*head, LEFT_OUT)
    if entry.restricted:
        note = "Its text is restricted at a person's request, and is left out."
        return Emergency(*head, entry.revocation_reason, note=note)
    # Text that was only ever on trial has no version number, and comes first.
    last = max(entry.revisions.select_related("version"), key=lambda each: each.version.number or 0)
    cut = log.last_redacted([last.id, entry.id])
    note = f"Words were redacted on {day(cut)}. The text is shown as it is now." if cut else ""
    text = "\n".join(filter(None, [last.path, last.body]))
    return Emergency(*head, entry.revocation_reason, text, note)


def _revoked_key(log: PeriodLog, event: Event) -> Emergency:
    if event.name == "key.revoked":
        what = f"Revoked a key of {log.name(event.target)}"
    else:
        what = f"Revoked the key of {names_of(log.actor, [event.target])[event.target].text}"
    return Emergency(event.at, "revocation", log.name(event.actor), what)


def _suspension(log: PeriodLog, event: Event) -> Emergency:
    head = (event.at, "suspension", log.name(event.actor), f"Suspended {log.name(event.target)}")
    history = log.on(event.target, "agent.suspended", "agent.resumed")
    for later in history:
        if later.name == "agent.resumed" and later.at >= event.at:
            resumed = f"{log.name(later.actor)} resumed it on {day(later.at)}."
            return Emergency(*head, note=f"{resumed} The reason is not kept after that.")
    agent = log.actor.workspace.agents.filter(id=event.target).first()
    if agent is None:
        return Emergency(*head, note="The agent has since been deleted, and the reason with it.")
    return Emergency(*head, agent.suspension_reason, note="It is still suspended.")


def _incident(log: PeriodLog, event: Event) -> Emergency:
    """Its reason may name a person, so it stays in the incident's own report."""
    is_lift = event.name == "incident.lifted"
    return Emergency(
        event.at,
        "incident",
        log.name(event.actor),
        "Lifted an incident" if is_lift else "Contained an incident",
        f"Incident {event.target}",
        note=f"Records {'freed' if is_lift else 'newly held'}: {event.data['records']:,}.",
    )


def _altered_documents(log: PeriodLog, correlations: set[str]) -> str:
    events = (each for each in log.ever("entry.redacted") if each.correlation in correlations)
    return ", ".join(sorted({title_of(_document(log, each)) for each in events}))


def _redactions(log: PeriodLog) -> Iterator[Emergency]:
    for event in log.during("data.redacted"):
        what = f"Redacted words in {_REDACTED.get(prefix_of(event.target), 'a note on a proposal')}"
        altered = _altered_documents(log, {event.correlation})
        yield Emergency(
            event.at,
            "redaction",
            log.name(event.actor),
            what,
            _reason_for(log, event),
            note=f"This altered the text of {altered}." if altered else "",
        )


def _reason_for(log: PeriodLog, event: Event) -> str:
    row = _redacted_row(log, event.target)
    if row is None:
        return "Left out, as what was redacted has since been erased or aged out."
    if subject_of(row):
        return LEFT_OUT
    redaction = log.actor.workspace.redactions.filter(id=event.data["redaction"]).first()
    return redaction.reason if redaction else "It is no longer kept."


def _redacted_row(log: PeriodLog, key: str) -> Model | None:
    """A copy of redacted words can stand in rows that nobody can name as a target."""
    with suppress(NotFound):
        return target_of(log.actor, key).row
    stored = (scan.stored(DECLARATIONS[each], log.actor.workspace_id) for each in _COPIES_IN)
    return next((row for rows in stored for row in rows.filter(pk=key)), None)


def _erasures(log: PeriodLog) -> Iterator[Emergency]:
    """One for each request, also if it was stopped halfway or found nothing to delete."""
    by_request: dict[str, list[Event]] = {}
    for event in log.during("data.erased", "request.purging"):
        by_request.setdefault(event.target, []).append(event)
    for request_id, events in by_request.items():
        request = log.actor.workspace.subject_requests.filter(id=request_id).first()
        counts: Counter[str] = Counter()
        for event in events:
            counts[event.data.get("how", "")] += len(event.data.get("items", ()))
        notes = [f"Items deleted: {counts['deleted']:,}. Items redacted: {counts['redacted']:,}."]
        correlations = {event.correlation for event in events}
        if any(each.correlation in correlations for each in log.ever("document.erased")):
            notes.append(f"This deleted {PERSONS_BLOCK}.")
        if altered := _altered_documents(log, correlations):
            notes.append(f"This altered the text of {altered}.")
        yield Emergency(
            events[0].at,
            "erasure",
            log.name(events[0].actor),
            "Erased a person's data",
            f"Request {request.case if request else request_id}",
            note=" ".join(notes),
        )
