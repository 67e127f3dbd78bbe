"""Finding the records that best answer a query, with the reasons for each score."""

import logging
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone
from numpy.typing import NDArray

from memory import embedder, limits
from memory.documents.models import Document
from memory.documents.selectors import setting
from memory.errors import TooLarge
from memory.formats.settings import Ranker
from memory.records import selectors, usefulness
from memory.records.embedding import mark_of
from memory.records.index import KIND_CODES, ScopeIndex, index_of
from memory.records.models import Record
from memory.text import ranking
from memory.text.detectors import credentials
from memory.text.embeddings import Embedder, EmbedderUnavailable, Vectors
from memory.text.ranking import Mask, Postings, Scores
from memory.text.terms import TERM_TYPE, Terms, terms_of
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent
from memory.workspaces.prepared import Prepared

logger = logging.getLogger(__name__)

#: Of a long query, this many different terms and characters are used.
QUERY_TERMS = 64
EMBEDDED_CHARACTERS = 2_000


@dataclass(frozen=True)
class Hit:
    record: Record
    #: What each part gave, already weighted.
    parts: dict[str, float]

    @property
    def score(self) -> float:
        return round(sum(self.parts.values()), 6)


def search(
    actor: Actor,
    agent: Agent,
    query: str,
    *,
    subject: str | None = None,
    kinds: Collection[str] = (),
    limit: int = 10,
    ranker: Ranker | None = None,
) -> list[Hit]:
    """With a blank query, records rank by recency, importance and usefulness alone."""
    if len(query) > limits.QUERY_CHARACTERS:
        raise TooLarge(f"A query has at most {limits.QUERY_CHARACTERS:,} characters.")
    # The order is that of the locks below, and puts a subject's own first among equals.
    scopes = sorted(selectors.scopes_seen(actor, agent, subject), key=lambda s: bool(s.subject_id))
    if not scopes:
        return []
    ranker = ranker or _ranker_of(actor, agent)
    model = embedder.current(wait=False)
    vector = _embedded(model, query) if model and query.strip() and ranker.meaning else None
    useful = usefulness.so_far(agent, subject) if ranker.usefulness else {}
    indexes = [index_of(scope, mark_of(model)) for scope in scopes]
    with ExitStack() as held:
        for index in indexes:
            held.enter_context(index.lock)
        ranked = _Together(indexes).rank(query, vector, ranker, useful, kinds, limit)
    # Whatever an index believes, only what the database still calls live is served.
    live = {each.id: each for each in _servable(timezone.now(), *ranked)}
    return [Hit(live[record_id], parts) for record_id, parts in ranked.items() if record_id in live]


@Prepared
def _servable(now: datetime, *ids: str) -> QuerySet[Record]:
    return selectors.servable_among(ids, now)


def _ranker_of(actor: Actor, agent: Agent) -> Ranker:
    # Most agents have none, and finding that out this way is much quicker.
    may_have_one = _named_ranker(actor.workspace_id, agent.id)
    return (setting(actor, agent, Ranker) if may_have_one else None) or Ranker()


@Prepared
def _named_ranker(workspace: str, agent: str) -> QuerySet[Document]:
    live = Document.objects.filter(workspace=workspace, retired_at=None)
    return live.filter(name=Ranker.document, agents=agent)


def _embedded(model: Embedder, query: str) -> Vectors | None:
    try:
        vector: Vectors = model.embed([credentials.mask(query)[:EMBEDDED_CHARACTERS]])[0]
    except EmbedderUnavailable as reason:
        logger.warning("Searching on words alone: %s", reason)
        return None
    return vector


class _Together:
    """Several scopes' indexes, laid end to end."""

    def __init__(self, indexes: Sequence[ScopeIndex]) -> None:
        self.indexes = indexes
        self.offsets = [0, *accumulate(len(index.ids) for index in indexes[:-1])]
        self.postings = [
            Postings(index.terms.values, index.holders.values, offset)
            for index, offset in zip(indexes, self.offsets, strict=True)
        ]
        self.now = time.time()
        self.live: Mask = self._column("live") & (self._column("expires") > self.now)

    def rank(
        self,
        query: str,
        vector: Vectors | None,
        ranker: Ranker,
        useful: Mapping[str, float],
        kinds: Collection[str],
        limit: int,
    ) -> dict[str, dict[str, float]]:
        wanted = self.live
        if kinds:
            wanted = wanted & np.isin(self._column("kind"), [KIND_CODES[kind] for kind in kinds])
        parts: dict[str, Scores] = {}
        if query.strip():
            parts = self._relevance(_first_terms(terms_of(query).tolist()), vector, ranker)
            wanted = wanted & (sum(parts.values()) > 0)
        freshness = ranking.freshness(self._column("occurred"), self.now, ranker.half_life_days)
        parts["recency"] = ranker.recency * freshness
        parts["importance"] = ranker.importance * self._column("importance")
        if ranker.usefulness:
            past = _joined([index.spread(useful) for index in self.indexes])
            parts["usefulness"] = ranker.usefulness * past
        # The 1 keeps a wanted record in the running even if every part gave it nothing.
        totals = np.where(wanted, sum(parts.values(), np.float32(1)), 0).astype(np.float32)
        return {
            self._id_at(at): {name: round(float(part[at]), 6) for name, part in parts.items()}
            for at in ranking.best(totals, limit)
        }

    def _relevance(self, terms: Terms, vector: Vectors | None, ranker: Ranker) -> dict[str, Scores]:
        words = ranker.words * self._matching(terms)
        meaning = np.zeros_like(words)
        if vector is not None:
            cosines = _joined([index.cosines(vector) for index in self.indexes])
            embedded = self._column("embedded")
            meaning = ranker.meaning * ranking.above_the_crowd(cosines, self.live & embedded)
            # Until it is embedded, a new record is judged by its words, rather than marked down.
            if ranker.words:
                meaning = np.where(embedded, meaning, words * (ranker.meaning / ranker.words))
        nearby = ranking.from_neighbours(
            words + meaning, self._neighbours("previous"), self._neighbours("following")
        )
        return {
            "words": words,
            "meaning": meaning,
            "neighbours": ranker.neighbours * nearby,
            "entities": ranker.entities * self._matching(self._linked_to(terms)),
        }

    def _matching(self, terms: Terms) -> Scores:
        scores = ranking.bm25(terms, self.postings, self._column("length"), self.live)
        return ranking.over_maximum(scores)

    def _linked_to(self, terms: Terms) -> Terms:
        """The terms of the entities that a live relation joins to one that the query names."""
        asked = set(terms.tolist())
        linked: list[int] = []
        for index, offset in zip(self.indexes, self.offsets, strict=True):
            for link in (link for term in asked for link in index.links.get(term, ())):
                for near, far in ((link.head, link.tail), (link.tail, link.head)):
                    if near and near <= asked and self.live[offset + link.position]:
                        linked += far - asked
        return _first_terms(linked)

    def _column(self, name: str) -> NDArray[Any]:
        return _joined([index[name] for index in self.indexes])

    def _neighbours(self, name: str) -> ranking.Positions:
        return _joined(
            [
                np.where(index[name] < 0, -1, index[name] + offset) if offset else index[name]
                for index, offset in zip(self.indexes, self.offsets, strict=True)
            ]
        )

    def _id_at(self, position: int) -> str:
        for index in self.indexes:
            if position < len(index.ids):
                break
            position -= len(index.ids)
        return index.ids[position]


def _joined(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """A lone array is not copied, so the result must not be written to."""
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def _first_terms(terms: list[int]) -> Terms:
    return np.array(list(dict.fromkeys(terms))[:QUERY_TERMS], TERM_TYPE)
