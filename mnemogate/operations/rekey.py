"""Everything that is encrypted under the server's secret key: reading it, and encrypting anew."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from django.apps import apps
from django.db import transaction

from memory.errors import Refusal
from memory.web.outbound import CallFailed
from mnemogate.operations.transfer.secrets import Cipher, cipher_of


@dataclass
class Tally:
    readable: int = 0
    #: By model and field, how many no known key opens. They are left as they are.
    unreadable: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        return ", ".join(f"{count} in {where}" for where, count in self.unreadable.items())


def survey() -> Tally:
    tally = Tally()
    for column, cipher in _columns():
        for value in column.model._base_manager.values_list(column.name, flat=True):
            _renewed(value, cipher, tally, str(column))
    return tally


def rekey() -> Tally:
    """Row by row, so it can run beside the server, and again if it was cut short."""
    tally = Tally()
    for column, cipher in _columns():
        rows = column.model._base_manager
        for pk in list(rows.values_list("pk", flat=True)):
            with transaction.atomic():
                row = rows.filter(pk=pk)
                for value in row.select_for_update().values_list(column.name, flat=True):
                    row.update(**{column.name: _renewed(value, cipher, tally, str(column))})
    return tally


def _columns() -> list[tuple[Any, Cipher]]:
    columns = (column for model in apps.get_models() for column in model._meta.fields)
    return [(column, cipher) for column in columns if (cipher := cipher_of(column))]


def _renewed(value: Any, cipher: Cipher, tally: Tally, where: str) -> Any:
    match value:
        case dict():
            return {key: _renewed(each, cipher, tally, where) for key, each in value.items()}
        case list():
            return [_renewed(each, cipher, tally, where) for each in value]
        case str() if value:
            with suppress(CallFailed, Refusal):
                renewed = cipher.encrypt(cipher.decrypt(value))
                tally.readable += 1
                return renewed
            tally.unreadable[where] += 1
    return value
