"""A column's value as JSON that means the same to any installation, and back."""

from base64 import b64encode
from collections.abc import Callable
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, JSONField, Model

from mnemogate.operations.transfer import secrets, tables
from mnemogate.operations.transfer.container import Row

Column = Field[Any, Any]


def encoder(model: type[Model]) -> Callable[[tuple[Any, ...]], Row]:
    """For the tuples of ``values_list()``."""
    columns = {field.name: _encoder(field) for field in model._meta.concrete_fields}

    def encode(values: tuple[Any, ...]) -> Row:
        return {
            name: None if value is None else convert(value)
            for (name, convert), value in zip(columns.items(), values, strict=True)
        }

    return encode


def decoder(field: Column) -> Callable[[Any], Any]:
    """It gives a parameter for this database."""
    database = connections[DEFAULT_DB_ALIAS]  # the proxy costs a look-up for each value
    parse = _parser(field)

    def decode(value: Any) -> Any:
        if value is None and isinstance(field, JSONField) and not field.null:
            return database.ops.adapt_json_value(None, field.encoder)
        return None if value is None else field.get_db_prep_save(parse(value), database)

    return decode


def plain(value: object) -> object:
    match value:
        case bytes() | memoryview():
            return b64encode(value).decode()
        case None | str() | int() | float() | list() | dict():
            return value
    return str(value)


def _encoder(field: Column) -> Callable[[Any], Any]:
    related: Any = field.related_model
    if related in tables.BY_NAME:
        return cache(lambda pk: related.objects.get(pk=pk).natural_key())
    if cipher := secrets.cipher_of(field):
        return cipher.opened
    return plain


def _parser(field: Column) -> Callable[[Any], Any]:
    related: Any = field.related_model
    if related in tables.BY_NAME:
        find = cache(related.objects.get_by_natural_key)
        return lambda key: find(*key).pk
    if cipher := secrets.cipher_of(field):
        return cipher.closed
    return field.to_python
