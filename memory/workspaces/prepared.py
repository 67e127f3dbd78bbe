"""SQL that is put together once, for the few statements that every search or write makes.

The ORM takes several times as long to build such a statement as the database takes to run it.
Only SQL is kept, never rows. Use the ORM as usual everywhere else.
"""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any, Generic, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models import query

Row = TypeVar("Row", bound=models.Model)

#: Fields that give both databases' drivers their values unchanged.
_PLAIN = (models.CharField, models.TextField, models.IntegerField, models.ForeignKey)


class _Slot(models.Expression):
    """Stands for the argument in this place."""

    def __init__(self, place: int) -> None:
        super().__init__(output_field=models.Field())
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


class Prepared(Generic[Row]):
    """Decorates a function that builds a queryset. Calling it then gives the rows, as a list.

    The function runs once, with stand-ins for its positional arguments, which are strings or
    times. So it may only filter by them, and must not read the clock or anything else that
    changes. Keyword arguments reach it as they are, and each set of them gets its own SQL.
    """

    def __init__(self, build: Callable[..., models.QuerySet[Row]]) -> None:
        self._build = build
        self._compiled = lru_cache(maxsize=128)(self._compile)

    def __call__(self, *values: str | datetime, **shape: bool) -> list[Row]:
        try:
            run = self._compiled(len(values), **shape)
        except EmptyResultSet:
            return []
        adapt = connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value
        return run([adapt(each) if isinstance(each, datetime) else each for each in values])

    def _compile(self, count: int, **shape: bool) -> Callable[[Sequence[Any]], list[Row]]:
        queryset = self._build(*map(_Slot, range(count)), **shape)
        compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        # The rest follows ModelIterable in Django 5.2. Compare the two when upgrading.
        columns = [column for column, _, _ in compiler.select]
        converters = compiler.get_converters(columns)
        own = compiler.klass_info["select_fields"]
        names = [columns[at].target.attname for at in own]
        populators = query.get_related_populators(  # type: ignore[call-arg]
            compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS
        )

        def run(values: Sequence[Any]) -> list[Row]:
            filled = [values[p.place] if isinstance(p, _Slot) else p for p in parameters]
            with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
                cursor.execute(sql, filled)
                rows = cursor.fetchall()
            found = []
            for row in compiler.apply_converters(rows, converters):
                found.append(
                    queryset.model.from_db(DEFAULT_DB_ALIAS, names, [row[at] for at in own])
                )
                for name, at in compiler.annotation_col_map.items():
                    setattr(found[-1], name, row[at])
                for populator in populators:
                    populator.populate(row, found[-1])
            return found

        return run


def attach(owner: models.Model, relation: str, rows: list[Row]) -> None:
    """Leave these rows where ``prefetch_related`` would have, each knowing its owner."""
    manager = getattr(owner, relation)
    for row in rows:
        manager.field.set_cached_value(row, owner)
    queryset = manager.get_queryset()
    queryset._result_cache, queryset._prefetch_done = rows, True
    owner.__dict__.setdefault("_prefetched_objects_cache", {})[relation] = queryset


def insert(rows: Collection[models.Model]) -> None:
    """As ``bulk_create``, for rows of one model. It reads back no ids that the database assigns."""
    if not rows:
        return
    connection = connections[DEFAULT_DB_ALIAS]
    sql, fields = _insertion(type(next(iter(rows))))
    read = attrgetter(*(field.attname for field in fields))
    adapted = [(at, field) for at, field in enumerate(fields) if not isinstance(field, _PLAIN)]
    table = [list(read(row)) for row in rows]
    for values in table:
        for at, field in adapted:
            values[at] = field.get_db_prep_save(values[at], connection)
    execute_each(sql, table)
    for row in rows:
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def execute_each(sql: str, table: Sequence[Sequence[Any]]) -> None:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        if len(table) == 1:
            # psycopg's executemany starts a pipeline, which pays only for several rows.
            cursor.execute(sql, table[0])
        else:
            cursor.executemany(sql, table)


@cache
def _insertion(model: Any) -> tuple[str, list[Any]]:
    fields = [each for each in model._meta.concrete_fields if each is not model._meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    marks = ", ".join(["%s"] * len(fields))
    return f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({marks})', fields
