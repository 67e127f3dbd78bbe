"""The fields of many JSON values as arrays, so that a filter is tried on all of them at once.

It answers as ``filters.holds`` does for each value. Only hashes and numbers are kept.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import nan
from typing import Any

import numpy as np

from memory.records.filters import ORDERINGS, as_number
from memory.text.ranking import Mask

_COLUMNS = {"holder": np.int32, "place": np.int64, "value": np.int64, "number": np.float64}
_TOP = 0


class Fields:
    """One row for each part of each value, at any depth. A null is the same as no part."""

    def __init__(self) -> None:
        self._count = 0
        self._columns = {name: np.zeros(0, dtype) for name, dtype in _COLUMNS.items()}

    @property
    def size_in_bytes(self) -> int:
        return sum(column.nbytes for column in self._columns.values())

    def extend(self, values: Sequence[Mapping[str, Any]]) -> None:
        rows = [
            (holder, *part)
            for holder, value in enumerate(values, self._count)
            for name, field in value.items()
            for part in _parts(_within(_TOP, name), field)
        ]
        self._count += len(values)
        for (name, column), more in zip(
            self._columns.items(), zip(*rows, strict=True), strict=False
        ):
            self._columns[name] = np.concatenate([column, np.array(more, column.dtype)])

    def holding(self, wanted: Mapping[str, Any], place: int = _TOP) -> Mask:
        """The filter has passed ``check_filter``."""
        mask = np.ones(self._count, np.bool_)
        for name, each in wanted.items():
            mask &= self._matching(_within(place, name), each)
        return mask

    def _matching(self, place: int, wanted: Any) -> Mask:
        if not isinstance(wanted, dict | list):
            return self._equal(place, wanted)
        if isinstance(wanted, dict) and any(name.startswith("$") for name in wanted):
            masks = [self._comparing(place, *each) for each in wanted.items()]
        else:
            masks = [self._equal(_shape_of(place), _shape(wanted))]
            masks += (self._matching(_within(place, at), each) for at, each in _inside(wanted))
        return np.asarray(np.logical_and.reduce(masks))

    def _comparing(self, place: int, name: str, other: Any) -> Mask:
        if name in ORDERINGS:
            return self._holders(place, ORDERINGS[name](self._columns["number"], _number(other)))
        is_equal = self._equal(place, other)
        return {"$eq": is_equal, "$ne": ~is_equal}[name]

    def _equal(self, place: int, value: Any) -> Mask:
        if value is None:
            return ~self._holders(place, np.True_)
        return self._holders(place, self._columns["value"] == _digest(value))

    def _holders(self, place: int, passes: Mask | np.bool_) -> Mask:
        mask = np.zeros(self._count, np.bool_)
        mask[self._columns["holder"][(self._columns["place"] == place) & passes]] = True
        return mask


def _parts(place: int, value: Any) -> Iterator[tuple[int, int, float]]:
    if value is not None:
        yield place, _digest(value), _number(value)
    if isinstance(value, dict | list):
        yield _shape_of(place), _digest(_shape(value)), nan
        for at, each in _inside(value):
            yield from _parts(_within(place, at), each)


def _inside(value: dict[str, Any] | list[Any]) -> Iterator[tuple[str | int, Any]]:
    return iter(value.items()) if isinstance(value, dict) else enumerate(value)


def _within(place: int, name: str | int) -> int:
    return hash((place, repr(name)))


def _shape_of(place: int) -> int:
    return hash((place, "shape"))


def _shape(value: dict[str, Any] | list[Any]) -> str | int:
    return "object" if isinstance(value, dict) else len(value)


def _digest(value: Any) -> int:
    """The same for values that are equal to Python, as true, 1 and 1.0 are."""
    if isinstance(value, dict):
        return hash(frozenset((name, _digest(each)) for name, each in value.items()))
    if isinstance(value, list):
        return hash(tuple(map(_digest, value)))
    is_whole = isinstance(value, bool) or (isinstance(value, float) and value.is_integer())
    # As text, since the numbers -1 and -2 have one hash.
    return hash(repr(int(value) if is_whole else value))


def _number(value: Any) -> float:
    return nan if (number := as_number(value)) is None else number
