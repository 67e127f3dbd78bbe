"""Giving records their vectors, in the background. A new embedder's work is found the same way."""

import hashlib
import time
from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from memory import embedder
from memory.jobs import queue
from memory.records import scopes
from memory.records.drafts import searchable_text
from memory.records.index import VECTOR_TYPE
from memory.records.models import Record
from memory.text.embeddings import Embedder
from memory.workspaces.locking import writing
from memory.workspaces.models import Workspace
from memory.workspaces.prepared import execute_each

JOB = "records.embed"
BATCH = 64
EMBEDDED_CHARACTERS = 8_000
#: After this long a job makes way for other workspaces' jobs.
TURN_SECONDS = 10
#: Embedding slows writers on a small machine, so it waits for a lull, though not for long.
LULL, LONGEST_WAIT = timedelta(milliseconds=100), timedelta(seconds=5)

# If it was erased or redacted meanwhile, this vector of its old words must not land.
_STORE_VECTOR = """UPDATE records_record SET vector = %s, embedder = %s, changed = %s
    WHERE id = %s AND terms = %s AND text = %s"""


def mark_of(model: Embedder | None) -> str:
    """What a record notes of the embedder that made its vector."""
    return hashlib.sha256(model.name.encode()).hexdigest()[:16] if model else "none"


def unindexed(workspace: Workspace) -> int:
    model = embedder.current()
    return sum(each.count() for each in _lacking(model, workspace.id)) if model else 0


def start_jobs() -> None:
    if model := embedder.current(wait=False):
        before, after = map(Exists, _lacking(model, OuterRef("id")))
        for workspace_id in Workspace.objects.filter(before | after).values_list("id", flat=True):
            if not _is_in_a_burst(workspace_id):
                queue.enqueue_once(JOB, workspace_id, workspace=workspace_id)


def _is_in_a_burst(workspace_id: str) -> bool:
    new, now = Record.objects.filter(workspace=workspace_id, embedder=""), timezone.now()
    is_overdue = new.filter(created_at__lt=now - LONGEST_WAIT).exists()
    return not is_overdue and new.filter(created_at__gt=now - LULL).exists()


def embed_some(workspace_id: str) -> None:
    model = embedder.current()
    stop = time.monotonic() + TURN_SECONDS
    while model and (batch := _next_batch(model, workspace_id)):
        _embed(model, workspace_id, batch)
        if time.monotonic() > stop:
            queue.enqueue(JOB, workspace_id, workspace=workspace_id)
            break


def _next_batch(model: Embedder, workspace_id: str) -> list[Record]:
    """New records come before those that an earlier embedder saw."""
    before, after = (
        each.only("scope", "text", "key", "head", "predicate", "tail", "terms").order_by("embedder")
        for each in _lacking(model, workspace_id)
    )
    return list(before[:BATCH]) or list(after[:BATCH])


def _embed(model: Embedder, workspace_id: str, batch: list[Record]) -> None:
    vectors = model.embed([searchable_text(record)[:EMBEDDED_CHARACTERS] for record in batch])
    mark = mark_of(model)
    # Writers wait while this holds their scope, so it is one statement.
    with writing(workspace_id), scopes.changing({record.scope_id for record in batch}) as locked:
        execute_each(
            _STORE_VECTOR,
            [
                (vector.tobytes(), mark, scope.tick(), record.id, record.terms, record.text)
                for record, vector in zip(batch, vectors.astype(VECTOR_TYPE), strict=True)
                if (scope := locked.get(record.scope_id))
            ],
        )


def _lacking(model: Embedder, workspace: str | OuterRef) -> list[QuerySet[Record]]:
    """As two ranges of the index. With "not equal", or with OR, SQLite reads every record."""
    records, mark = Record.objects.filter(workspace=workspace), mark_of(model)
    return [records.filter(embedder__lt=mark), records.filter(embedder__gt=mark)]
