"""Giving records their vectors, in the background. A new embedder's work is found the same way."""

import hashlib
import time

from django.db.models import Q, QuerySet

from memory import embedder
from memory.jobs import queue
from memory.records import scopes
from memory.records.drafts import searchable_text
from memory.records.index import VECTOR_TYPE
from memory.records.models import Record
from memory.text.embeddings import Embedder
from memory.workspaces.models import Workspace

JOB = "records.embed"
BATCH = 64
EMBEDDED_CHARACTERS = 8_000
#: After this long a job makes way for other workspaces' jobs.
TURN_SECONDS = 10


def mark_of(model: Embedder | None) -> str:
    """What a record notes of the embedder that made its vector."""
    return hashlib.sha256(model.name.encode()).hexdigest()[:16] if model else "none"


def unindexed(workspace: Workspace) -> int:
    model = embedder.current()
    return _lacking(model).filter(workspace=workspace).count() if model else 0


def start_jobs() -> None:
    if model := embedder.current(wait=False):
        for workspace_id in _lacking(model).values_list("workspace", flat=True).distinct():
            queue.enqueue_once(JOB, workspace_id, workspace=workspace_id)


def embed_some(workspace_id: str) -> None:
    model = embedder.current()
    stop = time.monotonic() + TURN_SECONDS
    while model and (batch := list(_lacking(model).filter(workspace=workspace_id)[:BATCH])):
        _embed(model, batch)
        if time.monotonic() > stop:
            queue.enqueue(JOB, workspace_id, workspace=workspace_id)
            break


def _embed(model: Embedder, batch: list[Record]) -> None:
    vectors = model.embed([searchable_text(record)[:EMBEDDED_CHARACTERS] for record in batch])
    with scopes.changing({record.scope_id for record in batch}) as locked:
        for record, vector in zip(batch, vectors, strict=True):
            # If it was erased or redacted meanwhile, this vector of its old words must not land.
            if scope := locked.get(record.scope_id):
                Record.objects.filter(id=record.id, terms=record.terms, text=record.text).update(
                    vector=vector.astype(VECTOR_TYPE).tobytes(),
                    embedder=mark_of(model),
                    changed=scope.tick(),
                )


def _lacking(model: Embedder) -> QuerySet[Record]:
    # Unlike "not equal", two ranges use the index.
    mark = mark_of(model)
    return Record.objects.filter(Q(embedder__lt=mark) | Q(embedder__gt=mark))
