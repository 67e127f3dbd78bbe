"""One import: what is gated becomes proposals, and the rest records."""

from collections.abc import Callable

from governance.importers.actions import documents, records
from governance.importers.failures import barren
from governance.importers.plan import BATCH, Planned, batches, check_subject, plan
from governance.importers.readers.result import Haul
from governance.importers.reports import Report, Target
from memory.errors import Forbidden
from memory.records.models import Hold
from memory.workspaces.actors import Actor

#: Is told how many records are written, of how many.
Progress = Callable[[int, int], None]


def bring_in(
    actor: Actor,
    target: Target,
    haul: Haul,
    *,
    dry_run: bool = False,
    progress: Progress | None = None,
) -> Report:
    """With nobody watching ``progress``, more than one batch of records is left to a job."""
    actor.require_reviewer("import")
    if haul.rows and not actor.reviews_everything:
        raise Forbidden("You review certain documents only, and may not import records.")
    check_subject(target.subject)
    report = Report(
        haul.formats,
        refused=list(haul.unreadable),
        left_out=list(haul.left_out),
        warnings=[*haul.warnings, *(each for found in haul.files for each in found.warnings)],
    )
    documents.propose_all(actor, target, haul, report, dry_run=dry_run)
    rows = plan(actor, target, haul.rows, report)
    if dry_run:
        _foresee(rows, report)
    elif progress is None and len(rows) > BATCH and actor.member:
        _foresee(rows, report)
        report.upload = records.hand_to_job(actor, actor.member, target, rows, report)
    else:
        for batch in batches(rows):
            records.write(actor, target, batch, report)
            if progress:
                progress(report.records, len(rows))
    report.failures = barren(haul.expected, report)
    return report


def _foresee(rows: list[Planned], report: Report) -> None:
    report.records = len(rows)
    report.taken.update(row.where for row in rows)
    report.quarantined.update(str(Hold(row.hold).label) for row in rows if row.hold)
