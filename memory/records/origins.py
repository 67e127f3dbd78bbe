"""Finding records by how their origin starts, in the same way on both databases."""

from typing import Any

from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Left
from django.db.models.lookups import Exact, Range

#: An entry in PostgreSQL's index has at most 2,704 bytes.
_INDEXED_CHARACTERS = 200
_LAST_CHARACTER = "\U0010ffff"


class IndexedStart(models.Func):
    """The start of a text, ordered by code point, so that all with one prefix lie together."""

    template = f"substr(%(expressions)s, 1, {_INDEXED_CHARACTERS})"
    output_field = models.TextField()

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template = f'({self.template} COLLATE "C")'
        return self.as_sql(compiler, connection, template=template, **context)


def starting_with(prefix: str) -> Q:
    """``startswith`` would ignore case on SQLite, and use no index."""
    start = prefix[:_INDEXED_CHARACTERS]
    between = (start, start + _LAST_CHARACTER * (_INDEXED_CHARACTERS - len(start)))
    return ~Q(origin="") & Q(
        Range(IndexedStart(F("origin")), between), Exact(Left("origin", len(prefix)), prefix)
    )
