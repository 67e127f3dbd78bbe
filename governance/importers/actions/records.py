"""Writing planned rows: at once, or through a job that the page can watch."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from django.db import transaction
from django.db.models import F

from governance.compliance.rights.traces import erased_from
from governance.importers import events, selectors
from governance.importers.models import Import, Receipt, WaitingRecord
from governance.importers.plan import BATCH, Planned, batches, is_about
from governance.importers.reports import ERASED, SEEN, Report, Target
from memory.errors import Refusal
from memory.formats.import_files import Skipped
from memory.jobs.queue import enqueue
from memory.records import item_keys
from memory.records.actions import write as record_writes
from memory.records.drafts import RecordDraft, Triple
from memory.records.models import USUAL_IMPORTANCE, Hold, Record, RecordKind, RecordStatus
from memory.workspaces.actions.subjects import ensure_subject
from memory.workspaces.actors import Actor, Via
from memory.workspaces.locking import locked, needs_lock
from memory.workspaces.models import Member
from memory.workspaces.prepared import insert

_COPIED = (
    "text",
    "key",
    "thread",
    "source",
    "origin",
    "occurred_at",
    "expires_at",
    "metadata",
)


def write(actor: Actor, target: Target, batch: Sequence[Planned], report: Report) -> None:
    """Records and their receipts commit together, so an import that is cut short can be rerun."""
    with locked(actor.workspace):
        receipts = []
        wanted = _still_wanted(actor, batch, report)
        for is_shared, run in groupby(
            wanted, lambda row: target.is_shared and not row.draft.subject
        ):
            # Written on the agent's behalf, they are held for whatever its own would be.
            writer = actor if is_shared else replace(actor, agent=target.agent)
            for row, record in _stored(writer, target, list(run), report):
                report.taken.add(row.where)
                receipts.append(Receipt(workspace=actor.workspace, digest=row.digest))
                if record.status == RecordStatus.QUARANTINED:
                    report.quarantined[str(Hold(record.hold).label)] += 1
        insert(receipts)
        report.records += len(receipts)
        if receipts:
            events.IMPORTED.record(actor, target.agent.id, records=len(receipts))


def hand_to_job(
    actor: Actor, member: Member, target: Target, rows: Sequence[Planned], report: Report
) -> Import:
    upload = actor.workspace.imports.create(
        member=member, agent=target.agent, is_shared=target.is_shared, total=len(rows)
    )
    for batch in batches(rows):
        with locked(actor.workspace):
            wanted = _still_wanted(actor, batch, report)
            named = {row.draft.subject for row in wanted if row.draft.subject}
            subjects = {name: ensure_subject(actor, name) for name in sorted(named)}
            insert(
                [
                    WaitingRecord(
                        upload=upload,
                        subject=subjects.get(row.draft.subject or ""),
                        digest=row.digest,
                        kind=row.draft.kind,
                        importance=_stored_importance(row.draft),
                        relation=list(row.draft.relation or ()),
                        **{name: getattr(row.draft, name) for name in _COPIED},
                    )
                    for row in wanted
                ]
            )
            enqueue("importers.write", upload.id, workspace=actor.workspace_id)
    return upload


def write_waiting(import_id: str) -> None:
    """The next batch. There is one job for each, and it does not matter which runs first."""
    if not (upload := Import.objects.filter(id=import_id).first()):
        return
    actor, report = Actor.person(upload.member, Via.JOB), Report()
    with locked(actor.workspace):
        waiting = list(upload.waiting.select_related("subject").order_by("id")[:BATCH])
        if actor.reviews_everything:
            rows = [Planned(each.id, each.digest, _draft_of(each)) for each in waiting]
            write(actor, Target(upload.agent, is_shared=upload.is_shared), rows, report)
        upload.waiting.filter(id__in=[each.id for each in waiting]).delete()
        Import.objects.filter(id=upload.id).update(written=F("written") + report.records)


def abandon(import_id: str) -> None:
    """What was not written has no receipt, so importing the file again takes it up."""
    WaitingRecord.objects.filter(upload=import_id).delete()


@needs_lock
def _still_wanted(actor: Actor, batch: Sequence[Planned], report: Report) -> list[Planned]:
    """An erasure or another import may have come since the plan."""
    erased = erased_from(actor.workspace)
    seen = selectors.written(actor, [row.digest for row in batch])
    wanted = []
    for row in batch:
        if is_about(erased, row.draft):
            report.left_out.append(Skipped(row.where, ERASED))
        elif row.digest in seen:
            report.found_here(row.where, SEEN)
        else:
            wanted.append(row)
    return wanted


def _stored(
    writer: Actor, target: Target, rows: list[Planned], report: Report
) -> list[tuple[Planned, Record]]:
    try:
        with transaction.atomic():
            records = record_writes.write(writer, target.agent, [row.draft for row in rows])
    except Refusal as refusal:
        if len(rows) > 1:
            return [pair for row in rows for pair in _stored(writer, target, [row], report)]
        report.refused.append(Skipped(rows[0].where, refusal.detail))
        return []
    return list(zip(rows, records, strict=True))


def _stored_importance(draft: RecordDraft) -> float:
    return USUAL_IMPORTANCE if draft.importance is None else draft.importance


def _draft_of(waiting: WaitingRecord) -> RecordDraft:
    return RecordDraft(
        kind=RecordKind(waiting.kind),
        subject=waiting.subject.external_id if waiting.subject else None,
        relation=Triple(*waiting.relation) if waiting.relation else None,
        importance=None if waiting.importance == USUAL_IMPORTANCE else waiting.importance,
        is_item=waiting.key.startswith(item_keys.PREFIX),
        **{name: getattr(waiting, name) for name in _COPIED},
    )
