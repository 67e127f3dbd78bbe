"""What the gate let through in a period: applied proposals, and trials."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from audit.models import Event
from governance.compliance.reports.period_log import PeriodLog
from governance.compliance.reports.waivers import WaivedWarning
from governance.compliance.reports.wording import PERSONS_BLOCK, day, title_of
from governance.proposals import selectors
from governance.proposals.models import Proposal, Purpose, Verdict
from memory.documents.diffs import Row, rows_of
from memory.documents.models import Document
from memory.documents.snapshots import EMPTY, Snapshot, candidate_snapshot, snapshot
from memory.formats.changes import towards
from memory.formats.entries import Kind
from memory.formats.merge import merge

_VERDICTS = ("decision.approve", "decision.reject", "decision.request_changes")
_ACTS: dict[str, str] = {
    Purpose.CREATE: "Created {document}",
    Purpose.EDIT: "Changed {document}",
    Purpose.ROLLBACK: "Rolled back {document}",
    Purpose.ATTACH: "Shared {document} with {agent}",
    Purpose.DETACH: "Stopped serving {document} to {agent}",
    Purpose.RETIRE: "Retired {document}",
}


class Approval(NamedTuple):
    by: str
    at: datetime
    reason: str = ""


@dataclass
class Change:
    at: datetime
    proposal_id: str
    risk: str
    what: str = f"Changed {PERSONS_BLOCK}"
    version: int | None = None
    proposer: str = "someone whom the log does not name"
    editors: list[str] = field(default_factory=list)
    approvals: list[Approval] = field(default_factory=list)
    rationale: str = ""
    rows: list[Row] = field(default_factory=list)
    waivers: list[WaivedWarning] = field(default_factory=list)
    #: Where text is left out, or is no longer as it was approved.
    notes: list[str] = field(default_factory=list)


def change_events(log: PeriodLog) -> list[Event]:
    return log.during("proposal.applied", "proposal.on_trial")


def change(log: PeriodLog, event: Event) -> Change:
    """The log says who did what, even once the proposal is gone. Its rows add the words."""
    told = Change(event.at, event.target, event.data["risk"])
    proposal = selectors.proposals(log.actor).filter(id=event.target).first()
    document = log.actor.workspace.documents.filter(id=event.document).first()
    for opened in log.on(event.target, "proposal.opened"):
        told.proposer = log.name(opened.actor)
    told.approvals = list(_logged_approvals(log, event))
    told.editors = _editors(log, event, proposal)
    if proposal:
        _add_proposal(log, told, event, proposal)
    if document is None:
        erased = log.on(event.document, "document.erased")
        when = f"on {day(erased[-1].at)}" if erased else "since"
        told.notes.append(f"The document and its text were erased {when}.")
    elif document.subject_id:
        told.notes.append("Its text and the reasons given are left out: it is about one person.")
    elif event.name == "proposal.on_trial":
        _add_trial(log, told, event, document)
    elif proposal and proposal.changes_text and (number := proposal.applied_version):
        old = snapshot(document, number - 1) if number > 1 else EMPTY
        _add_diff(log, told, document, old, snapshot(document, number))
    if document and not proposal:
        told.notes.append("Its proposal, with the reasons given, has since been aged out.")
    return told


def _add_proposal(log: PeriodLog, told: Change, event: Event, proposal: Proposal) -> None:
    told.proposer = log.name(proposal.proposer)
    title = title_of(proposal.document or proposal)
    told.what = _ACTS[proposal.purpose].format(document=title, agent=proposal.recipient)
    revision = proposal.revisions.get(number=event.data["revision"])
    decisions = list(revision.decisions.filter(verdict=Verdict.APPROVE, ended_at=None))
    if event.name == "proposal.applied":
        told.version = proposal.applied_version if proposal.changes_text else None
        told.approvals = [
            Approval(log.name(each.reviewer), each.created_at, each.reason) for each in decisions
        ]
    if proposal.subject_id:
        told.approvals = [each._replace(reason="") for each in told.approvals]
        return
    told.rationale = revision.rationale
    waivers = proposal.waivers.values_list("id", flat=True)
    if cut := log.last_redacted([proposal.id, revision.id, *waivers, *(d.id for d in decisions)]):
        told.notes.append(f"Words in its proposal or the reasons were redacted on {day(cut)}.")


def _logged_approvals(log: PeriodLog, applied: Event) -> Iterator[Approval]:
    standing = {}
    for event in log.on(applied.target, *_VERDICTS, "decision.voided"):
        if event.data["revision"] == applied.data["revision"] and event.at <= applied.at:
            standing[event.data.get("reviewer", event.actor)] = event
    for event in standing.values():
        if event.name == "decision.approve":
            yield Approval(log.name(event.actor), event.at)


def _editors(log: PeriodLog, applied: Event, proposal: Proposal | None) -> list[str]:
    # Whoever only plans a trial makes a revision, but writes none of its text.
    reissues = proposal.revisions.filter(is_reissue=True) if proposal else ()
    edits = set(range(applied.data["revision"] + 1)) - {each.number for each in reissues}
    revised = log.on(applied.target, "proposal.revised")
    return log.names(each.actor for each in revised if each.data["revision"] in edits)


def _add_trial(log: PeriodLog, told: Change, event: Event, document: Document) -> None:
    told.what = f"Tested a change to {title_of(document)} on a share of users"
    for started in log.on(document.id, "trial.started"):
        if (started.correlation, started.data["source"]) == (event.correlation, event.target):
            trial = document.trials.get(id=started.data["experiment"])
            told.what += f" ({trial.plan.share}%, for up to {trial.plan.days} days)"
            parent = trial.candidate.parent
            old = snapshot(document, parent.number) if parent else EMPTY
            _add_diff(log, told, document, old, candidate_snapshot(document, trial.candidate_id))


def _add_diff(
    log: PeriodLog, told: Change, document: Document, old: Snapshot, new: Snapshot
) -> None:
    kind = Kind(document.kind)
    merged = merge(kind, old.entries, towards(kind, old.entries, new.entries))
    rows = [(row, row.edit) for row in rows_of(old.entries, merged) if row.edit]
    told.rows = [row for row, edit in rows if edit.entry.id not in new.restricted]
    if len(told.rows) < len(rows):
        told.notes.append("Text that is restricted at a person's request is left out.")
    for row in told.rows:
        # It would quote a neighbouring entry, which may be restricted.
        if new.restricted and row.moved_from:
            row.moved_from = "another place"
    differing = {each.revision for each in old.entries} ^ {each.revision for each in new.entries}
    if cut := log.last_redacted(differing):
        told.notes.append(f"Words were redacted on {day(cut)}. The text is shown as it is now.")
    elif not rows:
        told.notes.append("Only the spacing changed.")
