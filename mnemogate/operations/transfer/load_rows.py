"""Putting a file's rows into the database, exactly as they were."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count, islice

from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import Model

from memory.errors import Invalid
from memory.workspaces.models import User, Workspace
from mnemogate.operations.transfer import tables, values
from mnemogate.operations.transfer.container import Row
from mnemogate.operations.transfer.renumber import Numbering
from mnemogate.operations.transfer.upgrades import Table

_MISFITS = (
    DataError,
    IntegrityError,
    ValidationError,
    ObjectDoesNotExist,
    LookupError,
    TypeError,
    ValueError,
)


def load(found: Mapping[type[Model], Table], workspace: Row, numbering: Numbering) -> list[str]:
    """Gives notes on the accounts that could not be taken as they were."""
    own = [model for model in tables.of_workspaces() if model in found]
    with fitting("accounts"):
        notes = list(_load_accounts(found, numbering))
    for model in own:
        with fitting(f"table {model._meta.label}"):
            rows = [workspace] if model is Workspace else found[model]
            _insert(model, (numbering.row(model, row) for row in rows))
    with fitting("references"):
        connection.check_constraints([model._meta.db_table for model in own])
    for model in own:
        if tables.rows_in(model, workspace["id"]).count() != len(found[model]):
            raise Invalid(f"Some rows of {model._meta.label} are not the workspace's.")
    numbering.advance_sequences()
    return notes


@contextmanager
def fitting(what: str) -> Iterator[None]:
    try:
        yield
    except _MISFITS as error:
        # The database's own message goes on to quote the row.
        why = str(error).partition("\n")[0]
        raise Invalid(f"The file's {what} cannot be stored here ({why}).") from None


def _load_accounts(found: Mapping[type[Model], Table], numbering: Numbering) -> Iterator[str]:
    """An account that is here already stays as it is. One of the same name is someone else's."""
    users = list(found[User])
    names = {user["username"] for user in users}
    new = {}
    for user in users:
        if User.objects.filter(id=user["id"]).exists():
            continue
        name = new[user["id"]] = user["username"]
        if User.objects.filter(username=name).exists():
            new[user["id"]] = _free_name(name, names)
            yield f"The name {name} is another account's here. Theirs is now {new[user['id']]}."
        _insert(User, [user | {"username": new[user["id"]]}])
    for model in tables.of_accounts():
        for row in (row for row in found.get(model, ()) if row["user"] in new):
            try:
                with transaction.atomic():
                    _insert(model, [numbering.row(model, row)])
            except IntegrityError:
                what = model._meta.verbose_name
                yield f"The {what} of {new[row['user']]} is another account's here: left out."


def _free_name(name: str, reserved: set[str]) -> str:
    names = (f"{name}-{number}" for number in count(2))
    return next(n for n in names if n not in reserved and not User.objects.filter(username=n))


def _insert(model: type[Model], rows: Iterable[Row]) -> None:
    """Not ``bulk_create``, which would set ``auto_now`` fields anew."""
    quote, fields = connection.ops.quote_name, model._meta.concrete_fields
    columns = ", ".join(quote(str(field.column)) for field in fields)
    marks = ", ".join(["%s"] * len(fields))
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({marks})"
    decoders = {field.name: values.decoder(field) for field in fields}
    decoded = ([decode(row[name]) for name, decode in decoders.items()] for row in rows)
    with connection.cursor() as cursor:
        while batch := list(islice(decoded, tables.rows_at_once(model))):
            cursor.executemany(statement, batch)
