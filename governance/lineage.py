"""The ways in which a record's words travel on. Subject requests and incidents follow these.

Each function takes one step from some ids, and gives pairs: one of those, and what it led to.
They follow only what agents have declared.
"""

from collections.abc import Callable, Collection, Iterator
from typing import Any

from django.db.models import QuerySet

from governance.proposals.models import RepeatEvidence, Revision
from memory.documents.snapshots import in_batches
from memory.records.derivations import derived_from
from memory.records.models import Record
from memory.runs.models import Checkpoint, Run, ServedRecord

__all__ = [
    "checkpoints_saved",
    "derived_from",
    "pairs",
    "proposals_citing",
    "records_written",
    "revisions_citing",
    "runs_resumed",
    "runs_served",
]

Pairs = Iterator[tuple[str, str]]

#: Each can cite a hundred records, and all of those may go into one query.
_REVISIONS_AT_ONCE = 200


def pairs(rows: QuerySet[Any], start: str, end: str, ids: Collection[str]) -> Pairs:
    for some in in_batches(list(ids)):
        yield from rows.filter(**{f"{start}__in": some}).order_by().values_list(start, end)


def runs_served(record_ids: Collection[str]) -> Pairs:
    return pairs(ServedRecord.objects.all(), "record", "run", record_ids)


def records_written(run_ids: Collection[str]) -> Pairs:
    return pairs(Record.objects.exclude(run=""), "run", "id", run_ids)


def checkpoints_saved(run_ids: Collection[str]) -> Pairs:
    return pairs(Checkpoint.objects.all(), "run", "id", run_ids)


def runs_resumed(checkpoint_ids: Collection[str]) -> Pairs:
    return pairs(Run.objects.exclude(resumed=""), "resumed", "id", checkpoint_ids)


def revisions_citing(workspace_id: str, among: Callable[[set[str]], set[str]]) -> Pairs:
    """``among`` is given cited records, some at a time, and picks those that count."""
    found = Revision.objects.filter(proposal__workspace=workspace_id).exclude(evidence=[])
    citing, last = found.order_by("id").values_list("id", "evidence"), ""
    while page := list(citing.filter(id__gt=last)[:_REVISIONS_AT_ONCE]):
        counting = among({record for _, evidence in page for record in evidence})
        for last, evidence in page:
            yield from ((record, last) for record in evidence if record in counting)


def proposals_citing(workspace_id: str, record_ids: Collection[str]) -> Pairs:
    """In any revision or repeat, since dropping a citation does not undo what it taught."""
    if not record_ids:
        return
    cited = {rev: rec for rec, rev in revisions_citing(workspace_id, set(record_ids).intersection)}
    for revision, proposal in pairs(Revision.objects.all(), "id", "proposal", cited):
        yield cited[revision], proposal
    yield from pairs(RepeatEvidence.objects.all(), "record", "proposal", record_ids)
