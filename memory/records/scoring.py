"""Scoring indexed records against a query. docs/reference/records.md explains each part."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.formats.settings import Ranker
from memory.records.index import KIND_CODES, ScopeIndex
from memory.records.models import RecordKind
from memory.text import ranking, updates
from memory.text.embeddings import Vectors
from memory.text.queries import Query
from memory.text.ranking import Mask, Positions, Postings, Scores, WordMatch

#: So many of the best facts are compared with each other, to find those that a newer one updates.
_FACTS_COMPARED = 30
#: An answer is this relevant, as a share of the turn that it follows.
_OF_THE_QUESTION = 0.5
#: What an exchange's words count for, beside a turn's own. More would crowd out other threads.
_TOGETHER = 2 / 3
#: What the period counts for when it is all that is asked. Nothing outside it can then lead.
_ONLY_A_TIME = 4


class Scored(NamedTuple):
    id: str
    #: What each part gave, already weighted.
    parts: dict[str, float]
    relevance: float | None
    #: The number of the passage that matched best.
    passage: int


class _Match(NamedTuple):
    """By passage or by record."""

    words: Scores
    meaning: Scores
    relevance: Scores


class Scorer:
    """Several scopes' indexes, laid end to end. Hold their locks while using it."""

    def __init__(self, indexes: Sequence[ScopeIndex], ranker: Ranker, now: datetime) -> None:
        self.indexes, self.ranker, self.now = indexes, ranker, now.timestamp()
        self.offsets = [0, *accumulate(len(index.ids) for index in indexes[:-1])]
        passage_offsets = [0, *accumulate(len(index["owner"]) for index in indexes[:-1])]
        self.postings = [
            Postings(index.terms.values, index.holders.values, offset)
            for index, offset in zip(indexes, passage_offsets, strict=True)
        ]
        self.owners = self._positions("owner", self.offsets)
        self.first_passages = self._positions("first_passage", passage_offsets)
        self.occurred = self._column("occurred")
        self.live: Mask = self._column("live") & (self._column("expires") > self.now)
        self.wanted = self.live

    def narrow(
        self,
        *,
        kinds: Collection[str],
        since: datetime | None,
        until: datetime | None,
        among: Collection[str] | None,
    ) -> None:
        """What is left out has no say in the scores of the rest."""
        if kinds:
            codes = [KIND_CODES[kind] for kind in kinds]
            self.wanted = self.wanted & np.isin(self._column("kind"), codes)
        if since:
            self.wanted = self.wanted & (self.occurred >= since.timestamp())
        if until:
            self.wanted = self.wanted & (self.occurred <= until.timestamp())
        if among is not None:
            self.wanted = self.wanted & (self._spread(dict.fromkeys(among, 1)) > 0)

    def rank(
        self,
        query: Query,
        vectors: Vectors | None,
        useful: Mapping[str, float],
        min_relevance: float,
        limit: int,
    ) -> tuple[list[Scored], int]:
        """The best, and how many match. ``vectors`` has a row for each of the query's asks."""
        ranker, matching = self.ranker, self.wanted
        if not matching.any():
            return [], 0
        parts: dict[str, Scores] = {}
        if query.asks:
            worded = [self._words(ask.terms) for ask in query.asks]
            by_passage = self._match(query, worded, vectors)
            match = self._by_record(by_passage)
            parts, is_found = self._parts(query, worded, match)
            relevance = self._relevance(query, match)
            matching = matching & is_found & (relevance >= min_relevance)
        parts["recency"] = ranker.recency * ranking.freshness(
            self.occurred, self.now, ranker.half_life_days
        )
        parts["importance"] = ranker.importance * self._column("importance")
        if ranker.usefulness:
            parts["usefulness"] = ranker.usefulness * self._spread(useful)
        totals = sum(parts.values(), np.zeros(len(matching), np.float32))
        if query.asks:
            parts["newer"] = ranker.newer * self._newer(query, vectors, totals, matching)
            totals += parts["newer"]

        best = ranking.best(totals, matching, limit)
        shown = np.array([part[best] for part in parts.values()], np.float64).T.round(6).tolist()
        scored = [
            Scored(
                self._id_at(at),
                dict(zip(parts, values, strict=True)),
                round(float(relevance[at]), 3) if query.asks else None,
                self._best_passage(at, by_passage) if query.asks else 0,
            )
            for at, values in zip(best.tolist(), shown, strict=True)
        ]
        return scored, int(np.count_nonzero(matching))

    def _match(self, query: Query, worded: Sequence[WordMatch], vectors: Vectors | None) -> _Match:
        """Each passage, by the reading of the query that suits it best."""
        ranker, embedded = self.ranker, self._column("embedded")
        wanted = self.wanted[self.owners]
        best: _Match | None = None
        for row, (ask, words) in enumerate(zip(query.asks, worded, strict=True)):
            share, meaning = ranking.over_maximum(words.bm25), np.zeros_like(words.bm25)
            cosines = meaning
            if vectors is not None:
                cosines = _joined([index.cosines(vectors[row]) for index in self.indexes])
                meaning = ranking.above_the_crowd(cosines, wanted & embedded)
                # Until it is embedded, a new record is judged by its words, not marked down.
                meaning = np.where(embedded, meaning, share)
            this = _Match(
                ask.weight * ranker.words * share,
                ask.weight * ranker.meaning * meaning,
                ask.weight * ranking.relevance(words.coverage, cosines),
            )
            best = this if best is None else _better(best, this)
        assert best is not None
        return best

    def _by_record(self, match: _Match) -> _Match:
        if len(self.owners) == len(self.first_passages):
            return match
        own = match.words + match.meaning
        is_best = own == np.maximum.reduceat(own, self.first_passages)[self.owners]
        columns = match.words * is_best, match.meaning * is_best, match.relevance
        return _Match(*(np.maximum.reduceat(each, self.first_passages) for each in columns))

    def _parts(
        self, query: Query, worded: Sequence[WordMatch], match: _Match
    ) -> tuple[dict[str, Scores], Mask]:
        """And which records they find. The other parts only order those."""
        ranker, own = self.ranker, match.words + match.meaning
        nearby, has_neighbours = self._nearby(query, worded, own)
        asked = query.terms
        spoke = self._share(index.spoken_by(asked) for index in self.indexes)
        keyed = self._share(index.keyed_by(asked) for index in self.indexes)
        # A fact has no neighbours and no speaker, so as far as it matches it gets the best turn's.
        is_turn = self._column("kind") == KIND_CODES[RecordKind.EPISODE]
        matches = ranking.over_maximum(own) ** 2
        standing_alone = np.maximum(matches * ~is_turn, keyed)
        out_of_thread = np.maximum(standing_alone, matches * ~has_neighbours)
        lengths = self._column("length")[self.first_passages]
        period = ranking.over_maximum(self._within(query) * self.wanted)
        finding = {
            "words": match.words,
            "meaning": match.meaning,
            "neighbours": ranker.neighbours * np.maximum(nearby, nearby.max() * out_of_thread),
            "entities": ranker.entities * self._entities(asked),
            "period": ranker.period
            * period
            * (_ONLY_A_TIME if query.is_only_a_time else 1 + np.minimum(own + nearby, 1)),
        }
        threads = self._positions("thread", self.offsets)
        ordering = {
            # Up to the best match, and past it by half of its own, which keeps such facts in order.
            "key": ranker.key * keyed * (own.max() - own / 2),
            "speaker": ranker.speaker * np.maximum(spoke, spoke.max() * standing_alone),
            "thread": ranker.thread
            * np.maximum(ranking.best_of_group(own, threads), keyed * own.max()),
            "length": ranker.length
            * query.strength
            * np.maximum(ranking.substance(lengths), ~is_turn),
        }
        return finding | ordering, sum(finding.values(), np.zeros_like(own)) > 0

    def _nearby(
        self, query: Query, worded: Sequence[WordMatch], own: Scores
    ) -> tuple[Scores, Mask]:
        """What each turn gets from those around it, and which records have any."""
        around = [self._positions(name, self.offsets) for name in ("previous", "following")]
        has_neighbours = np.maximum(*around) >= 0
        if not has_neighbours.any():
            return np.zeros_like(own), has_neighbours
        together = np.zeros_like(own)
        for ask, words in zip(query.asks, worded, strict=True):
            if ask.weight == query.strength:
                has = np.bitwise_or.reduceat(words.has, self.first_passages)
                covered = ranking.covered_together(has, words.shares, *around) * self.wanted
                together = np.maximum(together, ask.weight * ranking.over_maximum(covered))
        nearby = ranking.from_neighbours(own, *around) + _TOGETHER * self.ranker.words * together
        return nearby * self.wanted * has_neighbours, has_neighbours

    def _relevance(self, query: Query, match: _Match) -> Scores:
        if query.is_only_a_time:
            return np.maximum(self._within(query), match.relevance)
        asked = ranking.of_neighbour(match.relevance, self._positions("previous", self.offsets))
        return np.asarray(np.maximum(match.relevance, _OF_THE_QUESTION * asked), np.float32)

    def _within(self, query: Query) -> Scores:
        return ranking.within(self.occurred, query.periods)

    def _words(self, terms: Collection[int]) -> WordMatch:
        """By passage."""
        lengths, wanted = self._column("length"), self.wanted[self.owners]
        return ranking.match_words(terms, self.postings, lengths, wanted)

    def _entities(self, asked: frozenset[int]) -> Scores:
        """By the terms of the entities that a live relation joins to one that the query names."""
        linked: set[int] = set()
        for index, offset in zip(self.indexes, self.offsets, strict=True):
            for link in (link for term in asked for link in index.links.get(term, ())):
                for near, far in ((link.head, link.tail), (link.tail, link.head)):
                    if near and near <= asked and self.live[offset + link.position]:
                        linked |= far - asked
        if not linked:
            return np.zeros(len(self.live), np.float32)
        by_passage = self._words(linked).bm25
        return ranking.over_maximum(np.maximum.reduceat(by_passage, self.first_passages))

    def _share(self, masks: Iterable[Mask]) -> Scores:
        return np.asarray(_joined(list(masks)) & self.wanted, np.float32)

    def _newer(self, query: Query, vectors: Vectors | None, totals: Scores, found: Mask) -> Scores:
        """What puts each fact just ahead of the older ones on its matter."""
        lift = np.zeros_like(totals)
        codes = KIND_CODES[RecordKind.FACT], KIND_CODES[RecordKind.RELATION]
        kinds = self._column("kind")
        is_fact = found & ((kinds == codes[0]) | (kinds == codes[1]))
        # A query that names a time asks what was true then.
        if query.periods or np.count_nonzero(is_fact) < 2:
            return lift
        best = ranking.best(totals, is_fact, _FACTS_COMPARED)
        facts = [
            updates.Fact(float(totals[at]), self.occurred[at], *index.contents(position))
            for at, (index, position) in zip(best, map(self._place_of, best.tolist()), strict=True)
        ]
        asked = None if vectors is None else vectors[-1]
        lift[best] = updates.lifts(facts, query.terms, asked)
        return lift

    def _best_passage(self, at: int, match: _Match) -> int:
        if len(self.owners) == len(self.first_passages):
            return 0
        own = slice(*np.searchsorted(self.owners, np.array([at, at + 1], np.int32)))
        return int((match.words[own] + match.meaning[own]).argmax())

    def _spread(self, values: Mapping[str, float]) -> Scores:
        return _joined([index.spread(values) for index in self.indexes])

    def _column(self, name: str) -> NDArray[Any]:
        return _joined([index[name] for index in self.indexes])

    def _positions(self, name: str, offsets: Iterable[int]) -> Positions:
        return _joined(
            [
                np.where(index[name] < 0, -1, index[name] + offset) if offset else index[name]
                for index, offset in zip(self.indexes, offsets, strict=True)
            ]
        )

    def _place_of(self, position: int) -> tuple[ScopeIndex, int]:
        for index in self.indexes:
            if position < len(index.ids):
                break
            position -= len(index.ids)
        return index, position

    def _id_at(self, at: int) -> str:
        index, position = self._place_of(at)
        return index.ids[position]


def _better(one: _Match, other: _Match) -> _Match:
    wins = one.words + one.meaning >= other.words + other.meaning
    return _Match(
        np.where(wins, one.words, other.words),
        np.where(wins, one.meaning, other.meaning),
        np.maximum(one.relevance, other.relevance),
    )


def _joined(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """A lone array is not copied, so the result must not be written to."""
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
