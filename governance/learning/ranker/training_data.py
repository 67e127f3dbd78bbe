"""What an export holds: each memory that was written, its later use, and the reward."""

import json
from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Count, Window
from django.db.models.functions import RowNumber

from audit.digests import keyed_digest
from governance.drift.rewards import scored_runs
from governance.learning.ranker.models import TrainingExport
from memory.records.models import Record, Trust
from memory.runs.models import ServedRecord
from memory.workspaces.actors import Actor

RECORDS_AT_ONCE = 100
#: A record with no subject may have been served in every run, and a page is read under the lock.
MOST_USES = 200


def records_after(export: TrainingExport, last_id: str) -> list[Record]:
    """Only what the agent itself could be served at this moment."""
    covered = Record.objects.servable().filter(
        workspace=export.agent.workspace_id,
        scope__agent=export.agent,
        scope__subject__restricted_at=None,
        created_at__lte=export.created_at,
        id__gt=last_id,
    )
    page = covered.select_related("scope").defer("terms", "vector", "metadata").order_by("id")
    return list(page[:RECORDS_AT_ONCE])


def as_jsonl(actor: Actor, records: Sequence[Record], key: str) -> bytes:
    """``key`` makes subjects' pseudonyms, which hold within one download only."""
    servings = ServedRecord.objects.filter(
        record__in=records, run__restricted=False, run__subject__restricted_at=None
    )
    times = dict(servings.order_by().values_list("record").annotate(Count("id")))
    ranked = servings.alias(recency=Window(RowNumber(), partition_by="record", order_by="-id"))
    latest = list(
        ranked.filter(recency__lte=MOST_USES).values_list("record", "run", "run__created_at")
    )
    scored = scored_runs(actor, {run for _, run, _ in latest})
    written_in = scored_runs(actor, {record.run for record in records})
    uses = defaultdict(list)
    for record_id, run_id, at in latest:
        run = scored.get(run_id)
        uses[record_id].append(
            {
                "served_at": at.isoformat(),
                "used": record_id in run.used if run else None,
                "reward": run.reward if run else None,
            }
        )
    lines = (
        {
            "id": record.id,
            "kind": record.kind,
            "key": record.key or None,
            "text": record.text,
            "subject": record.scope.subject_id and keyed_digest(key, record.scope.subject_id)[:16],
            "source": record.source or None,
            "trust": Trust(record.trust).label,
            "written_at": record.created_at.isoformat(),
            "reward_when_written": written_in[record.run].reward
            if record.run in written_in
            else None,
            "times_served": times.get(record.id, 0),
            "uses": uses[record.id],
        }
        for record in records
    )
    return "".join(f"{json.dumps(line)}\n" for line in lines).encode()
