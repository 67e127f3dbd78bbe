"""Giving records their vectors, in the background. A new embedder's work is found the same way."""

import hashlib
import logging
import time
from datetime import timedelta
from itertools import accumulate

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from memory import embedder
from memory.jobs import queue
from memory.jobs.registry import ServiceDown
from memory.records import scopes
from memory.records.index import VECTOR_TYPE
from memory.records.models import Record
from memory.records.wording import searchable_passages
from memory.text.embeddings import Embedder, EmbedderUnavailable, TextsRefused
from memory.workspaces.locking import writing
from memory.workspaces.models import Workspace
from memory.workspaces.prepared import execute_each

logger = logging.getLogger(__name__)

JOB = "records.embed"
#: Records at a time, and as many passages, unless one record alone has more.
BATCH = 64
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


def _mark_of_refusal(model: Embedder) -> str:
    """It sorts just after the embedder's own mark, so that one range leaves out both."""
    return f"{mark_of(model)[:-1]}x"


def refused(model: Embedder | None, workspace: Workspace) -> int:
    """Those that this embedder will not take. They are found by their words, and not sent again."""
    return workspace.records.filter(embedder=_mark_of_refusal(model)).count() if model else 0


def unindexed(model: Embedder | None, workspace: Workspace) -> int:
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
        each.defer("vector").order_by("embedder") for each in _lacking(model, workspace_id)
    )
    batch = list(before[:BATCH]) or list(after[:BATCH])
    counts = accumulate(len(searchable_passages(record)) for record in batch)
    return batch[: sum(count <= BATCH for count in counts) or 1]


def _embed(model: Embedder, workspace_id: str, batch: list[Record]) -> None:
    parts = [(at, text) for at, record in enumerate(batch) for text in searchable_passages(record)]
    owners, left_out = np.array([at for at, _ in parts]), set[int]()
    try:
        vectors = model.embed([text for _, text in parts])
    except TextsRefused as refusal:
        vectors, left_out = refusal.vectors, {parts[row][0] for row in refusal.rows}
        logger.warning("The embedder refuses %s.", ", ".join(batch[at].id for at in left_out))
    except EmbedderUnavailable as reason:
        raise ServiceDown(str(reason)) from None
    made = [
        (None, _mark_of_refusal(model))
        if at in left_out
        else (vectors[owners == at].astype(VECTOR_TYPE).tobytes(), mark_of(model))
        for at in range(len(batch))
    ]
    # Writers wait while this holds their scope, so it is one statement.
    with writing(workspace_id), scopes.changing({record.scope_id for record in batch}) as locked:
        execute_each(
            _STORE_VECTOR,
            [
                (vector, mark, scope.tick(), record.id, record.terms, record.text)
                for record, (vector, mark) in zip(batch, made, strict=True)
                if (scope := locked.get(record.scope_id))
            ],
        )


def _lacking(model: Embedder, workspace: str | OuterRef) -> list[QuerySet[Record]]:
    """As two ranges of the index. With "not equal", or with OR, SQLite reads every record."""
    records, mark = Record.objects.filter(workspace=workspace), mark_of(model)
    return [records.filter(embedder__lt=mark), records.filter(embedder__gt=_mark_of_refusal(model))]
