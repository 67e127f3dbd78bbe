"""Each scope's records as arrays in this process, brought up to date before every search.

The database is the truth, and holds no index of its own: both databases rank alike, a write costs
one row, and erasing that row leaves no term behind. Only hashes and numbers are kept here.
"""

import threading
from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, islice
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Case, QuerySet, When
from django.db.models.functions import Left
from numpy.typing import NDArray

from memory import limits
from memory.records.item_keys import PREFIX
from memory.records.models import Record, RecordKind, RecordStatus, Scope
from memory.text.embeddings import Vectors
from memory.text.ranking import Mask, Scores
from memory.text.speakers import LABEL_CHARACTERS, speaker_of
from memory.text.terms import BREAK, TERM_TYPE, telling_terms, terms_of

CACHE_BYTES = 128 * limits.MIB
#: Half precision halves what is stored, and changes no ranking that matters.
VECTOR_TYPE = np.dtype("<f2")
KIND_CODES = {kind: code for code, kind in enumerate(RecordKind.values)}

_ROWS_AT_ONCE = 2_000
_BYTES_PER_ROW = 320
_BREAK = TERM_TYPE.type(BREAK).tobytes()
_FIXED_FIELDS = ("kind", "key", "thread", "head", "tail", "terms", "opening", "stated")
_CHANGING_FIELDS = (
    "status", "restricted", "importance", "occurred_at", "expires_at", "vector", "embedder"
)  # fmt: skip
_OF_RECORDS = {
    "live": np.bool_,
    "kind": np.uint8,
    "importance": np.float32,
    "occurred": np.float64,
    "expires": np.float64,
    # The numbers of their names.
    "speaker": np.int32,
    "key": np.int32,
    # Positions: of the thread's first record, of its neighbours there, and among the passages.
    "thread": np.int32,
    "previous": np.int32,
    "following": np.int32,
    "first_passage": np.int32,
}
_OF_PASSAGES = {
    "owner": np.int32,
    "length": np.float32,
    "embedded": np.bool_,
    "vector_scale": np.float32,
}


class Link(NamedTuple):
    """A relation, as the terms of its two ends."""

    position: int
    head: frozenset[int]
    tail: frozenset[int]


class _Growing:
    """An array that can be appended to without being copied each time."""

    def __init__(self, dtype: Any) -> None:
        self._room: NDArray[Any] = np.zeros(0, dtype)
        self.values = self._room

    def extend(self, more: Any) -> None:
        used, needed = len(self.values), len(self.values) + len(more)
        if needed > len(self._room):
            self._room = np.resize(self._room, needed + needed // 4)
        self._room[used:needed] = more
        self.values = self._room[:needed]


class _Names:
    """Numbers for names, by their terms. A blank name's is 0."""

    def __init__(self) -> None:
        self._numbers: dict[frozenset[int], int] = {frozenset(): 0}
        self._by_term: dict[int, list[frozenset[int]]] = {}

    def __len__(self) -> int:
        return len(self._numbers)

    def number(self, name: str) -> int:
        terms = frozenset(telling_terms(name.replace("_", " ")) if name else ())
        if terms not in self._numbers:
            self._numbers[terms] = len(self._numbers)
            for term in terms:
                self._by_term.setdefault(term, []).append(terms)
        return self._numbers[terms]

    def has(self, term: int) -> bool:
        return term in self._by_term

    def among(self, terms: frozenset[int], *, in_full: bool) -> Mask:
        """By number."""
        names = (name for term in terms for name in self._by_term.get(term, ()))
        is_named = np.zeros(len(self._numbers), np.bool_)
        is_named[[self._numbers[name] for name in names if not in_full or name <= terms]] = True
        return is_named


class ScopeIndex:
    """Hold ``lock`` while updating or reading it."""

    def __init__(self, stamp: str, embedder: str) -> None:
        self.stamp, self.embedder = stamp, embedder
        self.lock = threading.Lock()
        self.clock = 0
        self.ids: list[str] = []
        self.links: dict[int, list[Link]] = {}
        self.terms, self.holders = _Growing(TERM_TYPE), _Growing(np.int32)
        self._columns = {n: _Growing(dtype) for n, dtype in (_OF_RECORDS | _OF_PASSAGES).items()}
        self._speakers, self._keys = _Names(), _Names()
        self._positions: dict[str, int] = {}
        self._last_in_thread: dict[int, int] = {}
        # Vectors take a byte a dimension, which moves a cosine by about 0.001. They are in blocks,
        # so that neither growing nor searching needs room for a copy of them all.
        self._blocks: list[NDArray[np.int8]] = []

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._columns[column].values

    def spread(self, values: Mapping[str, float]) -> NDArray[np.float32]:
        """A column of these values by record id, with 0 for every other record."""
        column = np.zeros(len(self.ids), np.float32)
        for record_id in values.keys() & self._positions.keys():
            column[self._positions[record_id]] = values[record_id]
        return column

    def spoken_by(self, terms: frozenset[int]) -> Mask:
        """The turns of the speakers who have one of these terms in their name."""
        return self._speakers.among(terms, in_full=False).take(self["speaker"])

    def naming_speakers(self, terms: frozenset[int]) -> set[int]:
        """Those of the terms that are in the name of someone who has a live turn."""
        named = filter(self._speakers.has, terms)
        return {term for term in named if self["live"][self.spoken_by(frozenset([term]))].any()}

    def keyed_by(self, terms: frozenset[int]) -> Mask:
        """The facts whose key has only these terms."""
        return self._keys.among(terms, in_full=True).take(self["key"])

    def contents(self, position: int) -> tuple[frozenset[int], Vectors | None]:
        """The terms and vector of a record's first passage."""
        at = int(self["first_passage"][position])
        start, end = np.searchsorted(self.holders.values, np.array([at, at + 1], np.int32))
        terms = frozenset(self.terms.values[start:end].tolist())
        if not self["embedded"][at]:
            return terms, None
        number, row = divmod(at, _ROWS_AT_ONCE)
        return terms, self._blocks[number][row] * self["vector_scale"][at]

    @property
    def size_in_bytes(self) -> int:
        vectors = sum(block.nbytes for block in self._blocks)
        rows = len(self.ids) + len(self._speakers) + len(self._keys) + 20
        return vectors + 2 * self.terms.values.nbytes + _BYTES_PER_ROW * rows

    def cosines(self, query: Vectors) -> Scores:
        """By passage."""
        cosines = np.zeros(len(self["owner"]), np.float32)
        for number, block in enumerate(self._blocks):
            part = cosines[number * _ROWS_AT_ONCE :][: len(block)]
            # A matrix product would wake BLAS's threads, which then spin on the other cores.
            np.vecdot(block[: len(part)], query, out=part)
        return np.asarray(cosines * self["vector_scale"], np.float32)

    def catch_up(self, scope: Scope) -> None:
        if scope.clock <= self.clock:
            return
        # What was written after the scope was read waits for next time, to keep threads in order.
        changed = scope.records.filter(changed__gt=self.clock, number__lte=scope.clock)
        # Vectors come in a second pass: sorting rows that hold them takes much memory.
        new = changed.filter(number__gt=self.clock).order_by("number")
        # The whole object, since on SQLite Django would parse a string inside it as JSON again.
        stated = Case(When(metadata__has_key="speaker", then="metadata"))
        new = new.annotate(opening=Left("text", LABEL_CHARACTERS), stated=stated)
        for batch in _in_batches(new, _FIXED_FIELDS):
            self._append([row for row in batch if row.id not in self._positions])
        for batch in _in_batches(changed, _CHANGING_FIELDS):
            self._update([row for row in batch if row.id in self._positions])
        self.clock = scope.clock

    def _append(self, rows: Sequence[Any]) -> None:
        if not rows:
            return
        first, first_passage = len(self.ids), len(self["owner"])
        terms = np.frombuffer(_BREAK.join(row.terms for row in rows) + _BREAK, TERM_TYPE)
        ends = np.flatnonzero(terms == BREAK)
        lengths = np.diff(ends, prepend=-1) - 1
        starts = np.cumsum([0, *(len(row.terms) // TERM_TYPE.itemsize + 1 for row in rows)])
        first_passages = np.searchsorted(ends, starts)
        positions = np.arange(first, first + len(rows))
        self.terms.extend(terms[terms != BREAK])
        self.holders.extend(np.repeat(first_passage + np.arange(len(ends)), lengths))
        known = {
            "kind": [KIND_CODES[row.kind] for row in rows],
            "speaker": [self._speakers.number(_speaker_of(row)) for row in rows],
            "key": [
                self._keys.number("" if row.key.startswith(PREFIX) else row.key) for row in rows
            ],
            "thread": positions,
            "previous": [-1] * len(rows),
            "following": [-1] * len(rows),
            "first_passage": first_passage + first_passages[:-1],
            "owner": np.repeat(positions, np.diff(first_passages)),
            "length": lengths,
        }
        for name, column in self._columns.items():
            column.extend(known.get(name, np.zeros(len(rows if name in _OF_RECORDS else ends))))
        for position, row in enumerate(rows, first):
            self.ids.append(row.id)
            self._positions[row.id] = position
            if row.thread:
                self._chain(position, hash(row.thread))
            if row.head:
                self._link(Link(position, _term_set(row.head), _term_set(row.tail)))

    def _chain(self, position: int, thread: int) -> None:
        if (before := self._last_in_thread.get(thread)) is not None:
            self["previous"][position], self["following"][before] = before, position
            self["thread"][position] = self["thread"][before]
        self._last_in_thread[thread] = position

    def _link(self, link: Link) -> None:
        for end in (link.head, link.tail):
            if end:
                self.links.setdefault(min(end), []).append(link)

    def _update(self, rows: Sequence[Any]) -> None:
        positions = [self._positions[row.id] for row in rows]
        self["live"][positions] = [
            row.status == RecordStatus.LIVE and not row.restricted for row in rows
        ]
        self["expires"][positions] = [
            row.expires_at.timestamp() if row.expires_at else np.inf for row in rows
        ]
        self["importance"][positions] = [row.importance for row in rows]
        self["occurred"][positions] = [row.occurred_at.timestamp() for row in rows]
        embedded = [row.vector is not None and row.embedder == self.embedder for row in rows]
        if any(embedded):
            passages = [at for each in compress(positions, embedded) for at in self._of(each)]
            stored = b"".join(row.vector for row in compress(rows, embedded))
            vectors = np.frombuffer(stored, VECTOR_TYPE).reshape(len(passages), -1)
            self._store_vectors(np.array(passages), vectors.astype(np.float32))

    def _of(self, position: int) -> range:
        """The positions of a record's passages."""
        first, *after = self["first_passage"][position : position + 2].tolist()
        return range(first, after[0] if after else len(self["owner"]))

    def _store_vectors(self, positions: NDArray[np.intp], vectors: Vectors) -> None:
        scales = np.maximum(np.abs(vectors).max(axis=1), 1e-12) / 127
        self["vector_scale"][positions], self["embedded"][positions] = scales, True
        small = np.rint(vectors / scales[:, None]).astype(np.int8)
        numbers, rows = np.divmod(positions, _ROWS_AT_ONCE)
        for number in set(numbers.tolist()):
            here = numbers == number
            self._block(number, vectors.shape[1])[rows[here]] = small[here]

    def _block(self, number: int, width: int) -> NDArray[np.int8]:
        """With a row for each of its passages."""
        while len(self._blocks) <= number:
            self._blocks.append(np.zeros((0, width), np.int8))
        block = self._blocks[number]
        needed = min(_ROWS_AT_ONCE, len(self["owner"]) - number * _ROWS_AT_ONCE)
        if needed > len(block):
            wanted = min(_ROWS_AT_ONCE, max(needed, 2 * len(block)))
            self._blocks[number] = np.pad(block, ((0, wanted - len(block)), (0, 0)))
        return self._blocks[number]


def _speaker_of(row: Any) -> str:
    if row.kind != RecordKind.EPISODE:
        return ""
    speaker = (row.stated or {}).get("speaker")
    return speaker[:LABEL_CHARACTERS] if isinstance(speaker, str) else speaker_of(row.opening)


def _term_set(text: str) -> frozenset[int]:
    return frozenset(terms_of(text).tolist())


def _in_batches(records: QuerySet[Record], fields: Sequence[str]) -> Iterator[list[Any]]:
    rows = records.values_list("id", *fields, named=True).iterator(_ROWS_AT_ONCE)
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        yield batch


_indexes: OrderedDict[str, ScopeIndex] = OrderedDict()
_sizes: dict[str, int] = {}
_lock = threading.Lock()


def index_of(scope: Scope, embedder: str) -> ScopeIndex:
    """The scope's index, at least as fresh as the row that was passed."""
    with _lock:
        index = _indexes.get(scope.id)
        if index is None or (index.stamp, index.embedder) != (scope.stamp, embedder):
            index = _indexes[scope.id] = ScopeIndex(scope.stamp, embedder)
        _indexes.move_to_end(scope.id)
    with index.lock:
        if scope.clock > index.clock or scope.id not in _sizes:
            index.catch_up(scope)
            _account_for(scope.id, index)
    return index


def forget() -> None:
    with _lock:
        _indexes.clear()
        _sizes.clear()


def _account_for(scope_id: str, index: ScopeIndex) -> None:
    """Drop the least recently used. A search needs two, so two stay however large they are."""
    with _lock:
        if scope_id in _indexes:
            _sizes[scope_id] = index.size_in_bytes
        excess = sum(_sizes.values()) - CACHE_BYTES
        while excess > 0 and len(_indexes) > 2:
            excess -= _sizes.pop(_indexes.popitem(last=False)[0], 0)
