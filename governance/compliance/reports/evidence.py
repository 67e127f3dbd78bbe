"""How far the signed log vouches for a period."""

from dataclasses import dataclass, field

from django.db.models import Q

from audit import read_log, signing_key
from audit.checkpoints import LogCheckpoint
from audit.errors import Invalid
from governance.compliance.activity.conditions import ALWAYS
from governance.compliance.activity.selectors import Search
from governance.compliance.integrity import reports
from governance.compliance.reports.period_log import PeriodLog
from governance.compliance.reports.wording import day


@dataclass
class Evidence:
    key: str
    note: str = ""
    #: How many events the checkpoint signs.
    size: int = 0
    #: What holds, and what an auditor must not take on trust, in sentences.
    assurances: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def evidence(log: PeriodLog) -> Evidence:
    found = Evidence(signing_key.verifier_key(log.actor.workspace_id))
    if log.unread:
        found.warnings.append(
            f"This report may be incomplete: {len(log.unread):,} of the archive's files could not "
            f"be read. {log.unread[0]}"
        )
    _add_checkpoint(log, found)
    _add_verification(log, found)
    found.warnings += [
        f"A backup was restored on {day(each.at)}. Events after that backup was made were lost."
        for each in log.ever("log.epoch_opened")
        if each.at.date() >= log.since
    ]
    return found


def _add_checkpoint(log: PeriodLog, found: Evidence) -> None:
    try:
        found.note = read_log.latest_note(log.actor.workspace_id)
        found.size = LogCheckpoint.open(found.note, found.key).size
    except Invalid as error:
        found.warnings.append(f"No valid checkpoint covers this period. {error}")
        return
    if count := _beyond(log, found.size):
        found.warnings.append(
            f"Not signed yet: {count:,} of the period's events. The checkpoint does not cover them."
        )
    else:
        found.assurances.append("The checkpoint covers every event of the period so far.")


def _add_verification(log: PeriodLog, found: Evidence) -> None:
    report = reports.last(log.actor.workspace_id)
    if report is None:
        found.warnings.append("The log has never been verified on this server.")
        return
    when = f"on {day(report.at)} at {report.at:%H:%M} UTC"
    if report.faults:
        found.warnings.append(
            f"The last verification failed, {when}. The log or the documents may have been "
            "changed outside Mnemogate. Activity > Integrity lists the faults."
        )
        return
    found.assurances.append(
        f"The last verification passed, {when}. It examined {report.events:,} events."
    )
    if count := _beyond(log, report.events):
        found.warnings.append(
            f"Not verified yet: {count:,} of the period's events, which came after the last check."
        )


def _beyond(log: PeriodLog, size: int) -> int:
    """The period's events that are not among the log's first. Archived ones always are."""
    events = Search(log.actor.workspace_id, ALWAYS, log.since, log.until).live_events
    return events.filter(Q(leaf=None) | Q(leaf__gte=size)).count()
