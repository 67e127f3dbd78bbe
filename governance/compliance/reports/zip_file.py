"""A report as a ZIP: one page to read, a table for each of its parts, and the checkpoint."""

import csv
import io
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from governance.compliance.reports.changes import Change
from governance.compliance.reports.selectors import OversightReport
from governance.compliance.rights.export_files import formula_safe
from memory.formats.entries import EntryData, Op

Table = Iterator[tuple[object, ...]]


def file_name(report: OversightReport) -> str:
    suffix = "" if report.is_complete else "-incomplete"
    return f"oversight-{report.since}-to-{report.until}{suffix}.zip"


def zipped(report: OversightReport) -> bytes:
    tables = {
        "summary": _summary,
        "changes": _changes,
        "waivers": _waivers,
        "emergencies": _emergencies,
        "policy": _policy,
        "requests": _requests,
    }
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("report.html", _html(report))
        for name, table in tables.items():
            archive.writestr(f"{name}.csv", _csv(table(report)))
        if report.evidence.note:
            archive.writestr("checkpoint.txt", report.evidence.note)
    return file.getvalue()


def _html(report: OversightReport) -> str:
    stylesheet = Path(str(finders.find("app.css"))).read_text("utf-8")
    return render_to_string("reports/file.html", {"report": report, "stylesheet": stylesheet})


def _summary(report: OversightReport) -> Table:
    yield "item", "value"
    yield "workspace", report.workspace
    yield "from", report.since
    yield "to", report.until
    yield "made (UTC)", report.made_at
    yield "made by", report.made_by
    yield from (("warning", each) for each in report.evidence.warnings)
    yield from (("log", each) for each in report.evidence.assurances)


def _changes(report: OversightReport) -> Table:
    yield (
        "time (UTC)",
        "change",
        "version",
        "risk",
        "proposed by",
        "edited by",
        "approved by",
        "rationale",
        "diff",
        "waived",
        "notes",
        "proposal",
    )
    for each in report.changes:
        yield (
            each.at,
            each.what,
            each.version,
            each.risk,
            each.proposer,
            ", ".join(each.editors),
            ", ".join(approval.by for approval in each.approvals),
            each.rationale,
            "\n".join(_diff(each)),
            "\n".join(f"{one.warning} Waived by {one.by}: {one.reason}" for one in each.waivers),
            " ".join(each.notes),
            each.proposal_id,
        )


def _diff(change: Change) -> Iterator[str]:
    for row in change.rows:
        if edit := row.edit:
            yield f"{row.label} {edit.entry.path}".strip() + ":"
            if edit.op is Op.MOVE:
                yield from _marked(" ", edit.entry)
            else:
                yield from (*_marked("-", edit.old), *_marked("+", edit.new))


def _marked(mark: str, entry: EntryData | None) -> list[str]:
    if entry is None:
        return []
    text = entry.body if entry.blob is None else f"Binary file, {len(entry.blob):,} bytes"
    return [f"{mark} {line}" for line in text.splitlines()]


def _waivers(report: OversightReport) -> Table:
    yield "time (UTC)", "document", "warning", "waived by", "reason", "outcome", "proposal"
    for one in report.waivers:
        yield one.at, one.document, one.warning, one.by, one.reason, one.outcome, one.proposal_id


def _emergencies(report: OversightReport) -> Table:
    yield "time (UTC)", "kind", "by", "what", "reason", "text", "notes"
    for one in report.emergencies:
        yield one.at, one.kind, one.by, one.what, one.reason, one.text, one.note


def _policy(report: OversightReport) -> Table:
    yield "time (UTC)", "version", "by", "rule", "before", "after"
    for one in report.policy:
        yield from ((one.at, one.version, one.by, *rule) for rule in one.rules)


def _requests(report: OversightReport) -> Table:
    yield "reference", "type", "received", "due", "answered", "status", "handled by"
    for one in report.requests:
        dates = (one.received_on, one.due_on, one.answered_on)
        yield one.reference, one.type, *dates, one.status, ", ".join(one.handlers)


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    # Without the mark, Excel does not take it for UTF-8.
    text.write("\ufeff")
    csv.writer(text).writerows([formula_safe(_cell(value)) for value in row] for row in rows)
    return text.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, datetime):
        return value.strftime("%Y-%m-%d %H:%M:%S")
    return "" if value is None else str(value)
