"""Going backward: from a bad rule, run or record to where it may have come from."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from governance.lineage import pairs
from governance.proposals.models import Proposal, RepeatEvidence, Revision, Status
from memory.documents.snapshots import in_batches
from memory.formats.entries import Op
from memory.records import selectors as records
from memory.records.models import Derivation, Record
from memory.runs.models import ServedRecord
from memory.workspaces.actors import Actor

#: Each run was served dozens of records, so going back through runs widens fast.
MOST_RECORDS = 2_000


@dataclass(frozen=True)
class Source:
    """Records with one origin or, where they state none, with one class of source and subject."""

    example: Record
    ids: list[str]
    #: They are cited or derived from, rather than only served to a run along the way.
    is_declared: bool


@dataclass(frozen=True)
class Sources:
    #: The likeliest first.
    found: list[Source]
    is_complete: bool


def behind_entry(entry_id: str) -> set[str]:
    """What the proposals that worded or removed it cite, and what that derives from."""
    wrote = Proposal.objects.filter(
        status=Status.APPLIED,
        current__changes__entry=entry_id,
        current__changes__op__in=[Op.ADD, Op.REPLACE, Op.REMOVE],
    )
    cited = set(RepeatEvidence.objects.filter(proposal__in=wrote).values_list("record", flat=True))
    cited.update(*Revision.objects.filter(proposal__in=wrote).values_list("evidence", flat=True))
    return _with_ancestors(cited)


def behind_run(run_id: str) -> set[str]:
    served = ServedRecord.objects.filter(run=run_id).values_list("record", flat=True)
    written = Record.objects.exclude(run="").filter(run=run_id).values_list("id", flat=True)
    return _with_ancestors({*served, *written})


def behind_records(record_ids: Collection[str]) -> set[str]:
    return _with_ancestors(set(record_ids))


def sources_of(actor: Actor, declared: set[str]) -> Sources:
    """Of these records, and of what the runs that wrote them had been served, at any depth."""
    seen, last = set(declared), declared
    while last and len(seen) < MOST_RECORDS:
        runs = {run for _, run in pairs(Record.objects.exclude(run=""), "id", "run", last)}
        served = {record for _, record in pairs(ServedRecord.objects.all(), "run", "record", runs)}
        last = _with_ancestors(served - seen) - seen
        seen |= last
    alike = defaultdict(list)
    for ids in in_batches(sorted(seen)):
        for each in records.records(actor).filter(id__in=ids).order_by("id"):
            alike[each.origin or (each.source, each.scope.subject_id)].append(each)
    found = [
        Source(first, [each.id for each in some], first.id in declared)
        for some in alike.values()
        if (first := min(some, key=lambda each: each.id not in declared))
    ]
    found.sort(
        key=lambda s: (not s.example.origin, not s.is_declared, s.example.trust, -len(s.ids))
    )
    return Sources(found, is_complete=not last)


def _with_ancestors(found: set[str]) -> set[str]:
    last = found
    while last := {e for _, e in pairs(Derivation.objects.all(), "record", "origin", last)} - found:
        found = found | last
    return found
