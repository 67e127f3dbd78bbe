"""How far documents have moved, by the Goal Drift Index."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet

from audit.models import Event
from governance.drift.models import Distance
from memory import embedder
from memory.documents import selectors as documents
from memory.documents.events import ENTRY_REDACTED
from memory.documents.models import Document
from memory.documents.snapshots import snapshot
from memory.text import gdi
from memory.text.embeddings import Embedder, or_on_words
from memory.workspaces.actors import Actor

NO_DRIFT = gdi.Drift(0, None, 0, 0, 0)

Pair = tuple[int, int]


class Point(NamedTuple):
    version: int
    step: gdi.Drift
    from_baseline: gdi.Drift


def watched(actor: Actor) -> QuerySet[Document]:
    """A subject's own block is meant to follow that subject, so it raises no alarm."""
    return documents.documents(actor).filter(subject=None).order_by("name", "id")


def from_baselines(among: QuerySet[Document]) -> list[tuple[Document, float]]:
    """Each with the index of its live version. What is stored is read in one query for all."""
    listed = list(among)
    if all(each.version == each.baseline for each in listed):
        return [(each, 0) for each in listed]
    bases = _bases([each.id for each in listed], embedder.current())
    rows = Distance.objects.filter(
        document__in=listed, old=F("document__baseline"), new=F("document__version")
    )
    known = {(row.document_id, row.basis, row.old, row.new): row.figures["gdi"] for row in rows}

    def index_of(document: Document) -> float:
        pair = document.baseline, document.version
        stored: float | None = known.get((document.id, bases[document.id], *pair))
        return _between(document, [pair])[0].gdi if stored is None else stored

    return [(each, index_of(each)) for each in listed]


def history(document: Document, first: int = 1) -> list[Point]:
    numbers = range(first, document.version + 1)
    steps = _between(document, [(max(1, number - 1), number) for number in numbers])
    totals = _between(document, [(document.baseline, number) for number in numbers])
    return [*map(Point, numbers, steps, totals)]


def largest_step(points: Sequence[Point], baseline: int) -> tuple[int, float] | None:
    """The version that added most to today's index, and how much.

    Only what has lasted counts, so neither a rollback nor the edit that it undid is named.
    """
    since = [point for point in points if point.version >= baseline]
    lasting = [*accumulate((point.from_baseline.gdi for point in reversed(since)), min)][::-1]
    steps = [
        (point.version, after - before)
        for point, (before, after) in zip(since[1:], pairwise(lasting), strict=True)
        if after > before
    ]
    return max(steps, key=lambda step: step[1], default=None)


def _between(document: Document, pairs: Sequence[Pair]) -> list[gdi.Drift]:
    wanted = [(old, new) for old, new in pairs if old != new]
    if not wanted:
        return [NO_DRIFT] * len(pairs)
    known, _ = or_on_words(partial(_measured, document, wanted), embedder.current())
    return [known.get(pair, NO_DRIFT) for pair in pairs]


def _measured(
    document: Document, pairs: Sequence[Pair], model: Embedder | None
) -> dict[Pair, gdi.Drift]:
    basis = _bases([document.id], model)[document.id]
    stored = Distance.objects.filter(document=document)
    rows = stored.filter(basis=basis, new__gte=min(new for _, new in pairs))
    known = {(row.old, row.new): gdi.Drift(**row.figures) for row in rows}
    if missing := [pair for pair in pairs if pair not in known]:
        # Read after the redactions were counted, so old text is never stored under a new basis.
        current = Document.objects.filter(id=document.id).first() or document
        for old, new in missing:
            known[old, new] = gdi.distance(_texts(current, old), _texts(current, new), model)
        _store(document, basis, ((pair, known[pair]) for pair in missing))
    return known


def _bases(ids: Sequence[str], model: Embedder | None) -> dict[str, str]:
    events = Event.objects.filter(document__in=ids, name=ENTRY_REDACTED.name)
    redactions = Counter(events.values_list("document", flat=True))
    return {
        each: hashlib.sha256(f"{model and model.name} {redactions[each]}".encode()).hexdigest()[:16]
        for each in ids
    }


def _texts(document: Document, number: int) -> list[str]:
    return [entry.body for entry in snapshot(document, number).entries]


def _store(document: Document, basis: str, found: Iterable[tuple[Pair, gdi.Drift]]) -> None:
    rows = [
        Distance(document=document, old=old, new=new, basis=basis, figures=drift.as_dict())
        for (old, new), drift in found
    ]
    # The document may have been erased meanwhile.
    with suppress(IntegrityError), transaction.atomic():
        Distance.objects.bulk_create(rows, ignore_conflicts=True)
