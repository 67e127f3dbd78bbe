"""Which incidents hold a record as it is written."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db.models import QuerySet

from audit.digests import keyed_digest
from memory.documents.snapshots import in_batches
from memory.records.models import Containment, Embargo, Record
from memory.workspaces.models import Workspace
from memory.workspaces.prepared import Prepared


def digest_of(workspace: Workspace, origin: str) -> str:
    return keyed_digest(workspace.digest_key, "origin", origin)


def incidents_barring(workspace: Workspace, records: Sequence[Record]) -> dict[str, set[str]]:
    """By record, for its run or its origin. The caller is ``writing``, so none begins meanwhile."""
    runs = {each.run for each in records if each.run}
    if any(each.origin for each in records):
        runs.add("")
    by_run = defaultdict(list)
    for embargo in _embargoes(workspace.id, *runs):
        by_run[embargo.run].append(embargo)

    def covers(embargo: Embargo, record: Record) -> bool:
        return (
            embargo.agent in ("", record.scope.agent_id)
            and embargo.subject in ("", record.scope.subject_id)
            and embargo.digest == digest_of(workspace, record.origin[: embargo.length])
        )

    return {
        record.id: {each.incident for each in by_run[""] if covers(each, record)}
        | {each.incident for each in by_run[record.run] if record.run}
        for record in records
    }


def incidents_holding(record_ids: Collection[str]) -> dict[str, set[str]]:
    holders = defaultdict(set)
    for ids in in_batches(list(record_ids)):
        found = Containment.objects.filter(record__in=ids)
        for record, incident in found.values_list("record", "incident"):
            holders[record].add(incident)
    return holders


def inherited(workspace_id: str, earlier_run: str, run: str) -> list[Embargo]:
    """Unsaved, for a run that takes over the working state of an earlier one."""
    return [
        Embargo(workspace_id=workspace_id, incident=each.incident, run=run)
        for each in _embargoes(workspace_id, earlier_run)
    ]


@Prepared
def _embargoes(workspace: str, *runs: str) -> QuerySet[Embargo]:
    return Embargo.objects.filter(workspace=workspace, run__in=runs)
