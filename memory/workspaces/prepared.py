"""SQL that is put together once, for the statements that every search, run or write makes.

The ORM takes longer to build such a statement than the database takes to run it. Only SQL is kept,
never rows. `make bench ARGS=prepared` shows the gain of each use; elsewhere, use the ORM as usual.
"""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections, models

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


class _Columns:
    """Some of a model's fields, which stand side by side in each row from ``start``."""

    def __init__(self, model: Any, fields: Sequence[Any], start: int) -> None:
        self.model, self.names = model, [field.attname for field in fields]
        self.place = slice(start, start + len(fields))
        database = connections[DEFAULT_DB_ALIAS]
        self.converters = [
            (at, convert, field.cached_col)
            for at, field in enumerate(fields)
            for convert in database.ops.get_db_converters(field.cached_col)
            + field.get_db_converters(database)
        ]

    def instance(self, row: Sequence[Any], database: Any) -> Any:
        values = list(row[self.place])
        for at, convert, column in self.converters:
            values[at] = convert(values[at], column, database)
        return self.model.from_db(DEFAULT_DB_ALIAS, self.names, values)


class _Statement(NamedTuple):
    own: _Columns
    #: By the foreign key that ``select_related`` names.
    joined: dict[Any, _Columns]
    sql: str
    parameters: Sequence[Any]


class Prepared(Generic[Row]):
    """Decorates a function that builds a queryset. Calling it then gives the rows, as a list.

    The function runs once, with stand-ins for its arguments, which are strings or times. So it may
    only filter by them, and must not read the clock. ``select_related`` may name the model's own
    foreign keys.
    """

    def __init__(self, build: Callable[..., models.QuerySet[Row]]) -> None:
        self.build = build
        self._compiled = lru_cache(maxsize=128)(self._compile)

    def __call__(self, *values: str | datetime) -> list[Row]:
        if (statement := self._compiled(len(values))) is None:
            return []
        database = connections[DEFAULT_DB_ALIAS]
        given = [
            database.ops.adapt_datetimefield_value(each) if isinstance(each, datetime) else each
            for each in values
        ]
        filled = [given[p.place] if isinstance(p, _Slot) else p for p in statement.parameters]
        with database.cursor() as cursor:
            cursor.execute(statement.sql, filled)
            rows = cursor.fetchall()
        found = [statement.own.instance(row, database) for row in rows]
        for key, columns in statement.joined.items():
            for each, row in zip(found, rows, strict=True):
                is_null = getattr(each, key.attname) is None
                setattr(each, key.name, None if is_null else columns.instance(row, database))
        return found

    def _compile(self, count: int) -> _Statement | None:
        """None if no row could match."""
        queryset = self.build(*map(_Slot, range(count)))
        meta, named = queryset.model._meta, queryset.query.select_related or {}
        if named is True or any(named.values()):
            raise TypeError("Only tables that are joined directly, by name, can be read.")
        listed, are_deferred = queryset.query.deferred_loading
        fields = [
            field
            for field in meta.concrete_fields
            if field.primary_key or (field.name in listed) != are_deferred
        ]
        own, joined = _Columns(queryset.model, fields, 0), {}
        paths = [field.attname for field in fields]
        for key in map(meta.get_field, named):
            other: Any = key.related_model
            joined[key] = _Columns(other, other._meta.concrete_fields, len(paths))
            paths += (f"{key.name}__{name}" for name in joined[key].names)
        try:
            sql, parameters = queryset.values_list(*paths).query.sql_with_params()
        except EmptyResultSet:
            return None
        return _Statement(own, joined, *_with_literals(sql, parameters))


def _with_literals(sql: str, parameters: Sequence[Any]) -> tuple[str, list[Any]]:
    """SQLite plans a statement anew each time that a parameter could pick a partial index.

    So strings that the code itself names are written out. A caller's never are.
    """
    quote = connections[DEFAULT_DB_ALIAS].schema_editor().quote_value
    marks = [quote(str(p)).replace("%", "%%") if isinstance(p, str) else "%s" for p in parameters]
    left = [each for each in parameters if not isinstance(each, str)]
    return sql.replace("%%", "%%%%") % tuple(marks), left


def insert(rows: Collection[models.Model]) -> None:
    """As ``bulk_create``, for rows of one model. It reads back no ids that the database assigns."""
    if not rows:
        return
    sql, fields = _insertion(type(next(iter(rows))))
    execute_each(sql, _values(rows, fields))
    for row in rows:
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update(rows: Collection[models.Model], *names: str) -> None:
    """As ``bulk_update``, for rows of one model."""
    if rows:
        sql, fields = _updating(type(next(iter(rows))), names)
        execute_each(sql, _values(rows, fields))


def execute_each(sql: str, table: Sequence[Sequence[Any]]) -> None:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        if len(table) == 1:
            # psycopg's executemany starts a pipeline, which pays only for several rows.
            cursor.execute(sql, table[0])
        else:
            cursor.executemany(sql, table)


def _values(rows: Collection[models.Model], fields: Sequence[Any]) -> list[list[Any]]:
    connection = connections[DEFAULT_DB_ALIAS]
    read = attrgetter(*(field.attname for field in fields))
    adapted = [(at, field) for at, field in enumerate(fields) if not isinstance(field, _PLAIN)]
    table = [list(read(row)) for row in rows]
    for values in table:
        for at, field in adapted:
            values[at] = field.get_db_prep_save(values[at], connection)
    return table


@cache
def _updating(model: Any, names: Sequence[str]) -> tuple[str, list[Any]]:
    fields, key = [model._meta.get_field(name) for name in names], model._meta.pk
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    sql = f'UPDATE "{model._meta.db_table}" SET {columns} WHERE "{key.column}" = %s'
    return sql, [*fields, key]


@cache
def _insertion(model: Any) -> tuple[str, list[Any]]:
    fields = [each for each in model._meta.concrete_fields if each is not model._meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    marks = ", ".join(["%s"] * len(fields))
    return f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({marks})', fields
