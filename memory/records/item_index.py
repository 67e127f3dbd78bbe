"""Each scope's items in this process, in their order, so that a page reads only its own rows.

Like the search index, it is brought up to date before each use. It keeps namespaces as they are,
since they decide the order, and only hashes of keys and values.
"""

import threading
import time
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from memory import limits
from memory.records import item_keys
from memory.records.item_fields import Fields
from memory.records.item_keys import Address
from memory.records.models import RecordStatus, Scope
from memory.text.ranking import Mask

CACHE_BYTES = 64 * limits.MIB

_ROWS_AT_ONCE = 2_000
_BYTES_PER_ITEM = 600
_READ = ("id", "key", "text", "metadata", "number", "created_at")
_STATE = ("status", "restricted", "expires_at")


class Listed(NamedTuple):
    """These sort as items are listed: by namespace, and then the oldest first."""

    namespace: tuple[str, ...]
    created_at: datetime
    number: int
    id: str
    position: int


class ItemIndex:
    """Hold ``lock`` while updating or reading it. Masks are by position."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._start_again("")

    def _start_again(self, stamp: str) -> None:
        self._stamp, self._clock = stamp, 0
        self._listed: list[Listed] = []
        self._order = np.zeros(0, np.intp)
        self._positions: dict[str, int] = {}
        self._fields = Fields()
        self._ids = np.zeros(0, object)
        self._keys = np.zeros(0, np.int64)
        #: Until when each is served: 0 if it is not live.
        self._until = np.zeros(0, np.float64)

    @property
    def size_in_bytes(self) -> int:
        return self._fields.size_in_bytes + _BYTES_PER_ITEM * (len(self._listed) + 5)

    def live_keys(self) -> NDArray[np.int64]:
        return self._keys[self._until > time.time()]

    def wanted(
        self,
        namespace: Sequence[str],
        without: Sequence[Sequence[str]],
        where: Mapping[str, Any],
        hidden_keys: NDArray[np.int64] | None,
    ) -> Mask:
        mask = np.zeros(len(self._listed), np.bool_)
        mask[self._under(namespace)] = True
        for prefix in without:
            mask[self._under(prefix)] = False
        if hidden_keys is not None and mask.any():
            mask &= ~np.isin(self._keys, hidden_keys)
        return mask & (self._until > time.time()) & self._fields.holding(where)

    def first(self, wanted: Mask, count: int | None) -> list[Listed]:
        return [self._listed[at] for at in np.flatnonzero(wanted[self._order])[:count].tolist()]

    def ids(self, wanted: Mask) -> list[str]:
        return list(self._ids[wanted].tolist())

    def catch_up(self, scope: Scope) -> None:
        # Values that were replaced stay as dead rows, until they outnumber the rest.
        is_mostly_dead = len(self._listed) > 2 * np.count_nonzero(self._until) + _ROWS_AT_ONCE
        if scope.stamp != self._stamp or is_mostly_dead:
            self._start_again(scope.stamp)
        if scope.clock <= self._clock:
            return
        changed = scope.records.filter(changed__gt=self._clock, key__startswith=item_keys.PREFIX)
        if not self._listed:
            changed = changed.servable()
        rows = changed.values_list(*_READ, *_STATE, named=True).iterator(_ROWS_AT_ONCE)
        stamp, self._stamp = self._stamp, ""  # so that a failure halfway starts it again
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            # SQLite's prefix match ignores case.
            self._take([row for row in batch if row.key.startswith(item_keys.PREFIX)])
        if len(self._order) < len(self._listed):
            self._listed.sort()
            self._order = np.array([each.position for each in self._listed], np.intp)
        self._stamp, self._clock = stamp, scope.clock

    def _take(self, rows: Sequence[Any]) -> None:
        new = []
        for row in rows:
            if row.id in self._positions:
                self._until[self._positions[row.id]] = _served_until(row)
            elif _served_until(row):
                new.append(row)
        for position, row in enumerate(new, len(self._listed)):
            self._positions[row.id] = position
            since = item_keys.created_at(row.metadata, row.created_at)
            namespace = Address.of(row.key).namespace
            self._listed.append(Listed(namespace, since, row.number, row.id, position))
        self._fields.extend([item_keys.value_in(row.text) for row in new])
        self._ids = np.append(self._ids, np.array([row.id for row in new], object))
        self._keys = np.append(self._keys, np.array([hash(row.key) for row in new], np.int64))
        self._until = np.append(self._until, [*map(_served_until, new)])

    def _under(self, prefix: Sequence[str]) -> NDArray[np.intp]:
        def start(each: Listed) -> tuple[str, ...]:
            return each.namespace[: len(prefix)]

        first = bisect_left(self._listed, tuple(prefix), key=start)
        return self._order[first : bisect_right(self._listed, tuple(prefix), key=start)]


def _served_until(row: Any) -> float:
    if row.status != RecordStatus.LIVE or row.restricted:
        return 0
    return float(row.expires_at.timestamp() if row.expires_at else np.inf)


def _size(index: ItemIndex) -> int:
    """However large one is, there is room for it and another: a search needs two."""
    return min(index.size_in_bytes, CACHE_BYTES // 2)


_indexes: LRUCache[str, ItemIndex] = LRUCache(CACHE_BYTES, getsizeof=_size)
_lock = threading.Lock()


def index_of(scope: Scope) -> ItemIndex:
    """The scope's index, at least as fresh as the row that was passed."""
    with _lock:
        index = _indexes[scope.id] = _indexes.get(scope.id) or ItemIndex()
    with index.lock:
        index.catch_up(scope)
    with _lock:
        _indexes[scope.id] = index  # which weighs it again
    return index


def forget() -> None:
    with _lock:
        _indexes.clear()
