"""A row's fields by name, whatever the naming style, and with those in its metadata."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from governance.importers.readers import json_values
from memory.formats.tabular import squeezed

_HOLDERS = (
    "metadata|cmetadata|custommetadata|meta|attributes|properties|payload|extra|scope|lifecycle"
    "|validity|temporal|flags|system"
)
_HOLDER = re.compile(_HOLDERS)
#: A data frame flattens them into titles such as ``metadata.user_id``.
_FLATTENED = re.compile(rf"(?i)(?:(?:{_HOLDERS})[._/ ]+)+(?=\w)")
_DEEPEST = 3
_NO_VALUE = {"", "null", "none", "nil", "nan", "nat", "n/a", "na", "#n/a", "-", "\\n", "undefined"}


class Field(NamedTuple):
    #: ``isdeleted`` for is_deleted, isDeleted and Is Deleted.
    word: str
    value: Any
    is_nested: bool


def fields_of(row: dict[str, Any]) -> list[Field]:
    """Those that have a value, the row's own first."""
    return sorted(_fields(row, 0), key=lambda field: field.is_nested)


def named(fields: Sequence[Field], words: Sequence[str]) -> list[Field]:
    """The row's own first, and then in the order of the words."""
    found = [field for field in fields if field.word in words]
    return sorted(found, key=lambda field: (field.is_nested, words.index(field.word)))


def is_blank(value: Any) -> bool:
    if isinstance(value, str):
        return value.strip().lower() in _NO_VALUE
    return value is None or value in ([], {})


def parsed(value: Any) -> Any:
    """A table's cell may hold JSON."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            return json.loads(value, **json_values.FINITE)
    return value


def _fields(row: dict[str, Any], depth: int) -> Iterator[Field]:
    for title, value in row.items():
        word, is_flattened, is_holder = _read(title)
        if is_holder and depth < _DEEPEST and isinstance(inner := parsed(value), dict):
            yield from _fields(inner, depth + 1)
        elif not is_blank(value):
            yield Field(word, value, bool(depth) or is_flattened)


@lru_cache(maxsize=1_024)
def _read(title: str) -> tuple[str, bool, bool]:
    start = _FLATTENED.match(title)
    word = squeezed(title[start.end() :] if start else title)
    return word, bool(start), bool(_HOLDER.fullmatch(word))
