"""Finding the records that best answer a query, with the reasons for each score."""

import logging
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from memory import embedder, limits
from memory.documents.models import Document
from memory.documents.selectors import setting
from memory.errors import Invalid, TooLarge
from memory.formats.settings import Ranker
from memory.records import selectors, usefulness
from memory.records.embedding import mark_of
from memory.records.filters import check_filter, holds
from memory.records.index import ScopeIndex, index_of
from memory.records.models import Record, Scope
from memory.records.scoring import Scored, Scorer
from memory.text.detectors import credentials
from memory.text.embeddings import Embedder, EmbedderUnavailable, Vectors
from memory.text.passages import passages
from memory.text.queries import Query, read_query, without_names
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent
from memory.workspaces.prepared import Prepared

logger = logging.getLogger(__name__)

#: Of a long query, so much is embedded, beside its questions and its two ends.
EMBEDDED_CHARACTERS = 1_000


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Which records may be found at all."""

    kinds: Collection[str] = ()
    #: By ``occurred_at``. Both ends count.
    since: datetime | None = None
    until: datetime | None = None
    #: On metadata.
    filter: Mapping[str, Any] = field(default_factory=dict)
    #: Their ids.
    among: Collection[str] | None = None
    min_relevance: float = 0

    def __post_init__(self) -> None:
        check_filter(self.filter)
        if self.since and self.until and self.since > self.until:
            raise Invalid("`since` is after `until`, so nothing could match.")


@dataclass(frozen=True)
class Hit:
    record: Record
    #: What each part gave, already weighted.
    parts: dict[str, float]
    #: From 0 to 1, whatever else was found. A blank query gives none.
    relevance: float | None = None
    best_passage: int = 0

    @property
    def score(self) -> float:
        return round(sum(self.parts.values()), 6)

    @property
    def passage(self) -> str | None:
        """Of a long record, the part that matched best."""
        span = self.around(0)
        return self.record.text[span] if span else None

    def around(self, reach: int) -> slice | None:
        """The best passage and so many on each side of it, unless that is the whole text."""
        spans = passages(self.record.text)
        near = spans[max(self.best_passage - reach, 0) : self.best_passage + reach + 1]
        return slice(near[0].start, near[-1].stop) if 0 < len(near) < len(spans) else None


class Found(NamedTuple):
    best: list[Scored]
    #: How many records match, those past the limit too.
    total: int


def search(
    actor: Actor,
    agent: Agent,
    query: str,
    *,
    subject: str | None = None,
    limit: int = 10,
    ranker: Ranker | None = None,
    **only: Any,
) -> list[Hit]:
    """``only`` is as for ``Limits``."""
    found = rank(actor, agent, query, subject, limit, Limits(**only), ranker)
    return hits_among(found.best, _servable(timezone.now(), *(each.id for each in found.best)))


def hits_among(best: Sequence[Scored], servable: Sequence[Record]) -> list[Hit]:
    """Whatever an index believes, only what the database still calls live is served."""
    live = {each.id: each for each in servable}
    return [Hit(live[e.id], e.parts, e.relevance, e.passage) for e in best if e.id in live]


def rank(
    actor: Actor,
    agent: Agent,
    text: str,
    subject: str | None,
    limit: int,
    only: Limits,
    ranker: Ranker | None = None,
) -> Found:
    """With a blank query, records rank by recency, importance and usefulness alone."""
    if len(text) > limits.QUERY_CHARACTERS:
        raise TooLarge(f"A query has at most {limits.QUERY_CHARACTERS:,} characters.")
    # The order is that of the locks below, and puts a subject's own first among equals.
    scopes = sorted(selectors.scopes_seen(actor, agent, subject), key=lambda s: bool(s.subject_id))
    if not scopes:
        return Found([], 0)
    ranker, now = ranker or _ranker_of(actor, agent), timezone.now()
    model, query = embedder.current(wait=False), read_query(credentials.mask(text), now)
    indexes = [index_of(scope, mark_of(model)) for scope in scopes]
    vectors = _embedded(model, query, indexes) if model and query.asks and ranker.meaning else None
    useful = usefulness.so_far(agent, subject) if ranker.usefulness else {}
    among = _filtered(scopes, only) if only.filter else only.among
    with ExitStack() as held:
        for index in indexes:
            held.enter_context(index.lock)
        scorer = Scorer(indexes, ranker, now)
        scorer.narrow(kinds=only.kinds, since=only.since, until=only.until, among=among)
        return Found(*scorer.rank(query, vectors, useful, only.min_relevance, limit))


@Prepared
def _servable(now: datetime, *ids: str) -> QuerySet[Record]:
    return selectors.servable_among(ids, now)


def _filtered(scopes: Sequence[Scope], only: Limits) -> set[str]:
    """An index keeps no metadata, so this reads that of every record within the other limits."""
    columns = {
        "kind__in": only.kinds,
        "occurred_at__gte": only.since,
        "occurred_at__lte": only.until,
    }
    live = Record.objects.filter(scope__in=scopes).servable()
    rows = live.filter(**{name: value for name, value in columns.items() if value})
    read = rows.values_list("id", "metadata").iterator()
    ids = {id for id, metadata in read if holds(metadata, only.filter)}
    return ids if only.among is None else ids.intersection(only.among)


def _ranker_of(actor: Actor, agent: Agent) -> Ranker:
    # Most agents have none, and finding that out this way is much quicker.
    may_have_one = _named_ranker(actor.workspace_id, agent.id)
    return (setting(actor, agent, Ranker) if may_have_one else None) or Ranker()


@Prepared
def _named_ranker(workspace: str, agent: str) -> QuerySet[Document]:
    live = Document.objects.filter(workspace=workspace, retired_at=None)
    return live.filter(name=Ranker.document, agents=agent)


def _embedded(model: Embedder, query: Query, indexes: Sequence[ScopeIndex]) -> Vectors | None:
    speakers: set[int] = set()
    for index in indexes:
        with index.lock:
            speakers |= index.naming_speakers(query.terms)
    texts = [without_names(ask.text[:EMBEDDED_CHARACTERS], speakers) for ask in query.asks]
    try:
        return model.embed(texts)
    except EmbedderUnavailable as reason:
        logger.warning("Searching on words alone: %s", reason)
        return None
