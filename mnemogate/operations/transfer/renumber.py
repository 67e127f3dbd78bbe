"""Integer ids, which another workspace may be using here. Opaque ids never clash, and all stay.

Where a table's ids are taken, the file's move up by one amount, which keeps their order.
"""

from collections.abc import Mapping
from typing import Any

from django.apps import apps
from django.db import connection
from django.db.models import Max, Model

from audit.models import Event
from governance.compliance.models import Item, SubjectRequest
from mnemogate.operations.transfer import tables
from mnemogate.operations.transfer.container import Row
from mnemogate.operations.transfer.upgrades import Table


class Numbering:
    """Make it inside the transaction that inserts the rows."""

    def __init__(self, found: Mapping[type[Model], Table]) -> None:
        numbered = [model for model, table in found.items() if table and tables.is_numbered(model)]
        _keep_writers_out(numbered)
        self._shifts: dict[Any, int] = {}
        for model in numbered:
            taken = model._base_manager.aggregate(last=Max("pk"))["last"] or 0
            first = next(iter(found[model]))[model._meta.pk.name]
            self._shifts[model] = max(0, taken + 1 - first)
        self._by_name = {model._meta.model_name: by for model, by in self._shifts.items()}

    def row(self, model: type[Model], row: Row) -> Row:
        moved = dict(row)
        for field in model._meta.concrete_fields:
            table = field.related_model or (model if field.primary_key else None)
            if (shift := self._shifts.get(table)) and row[field.name] is not None:
                moved[field.name] += shift
        if model is Event and row["leaf"] is not None and moved["id"] != row["id"]:
            moved["former_id"] = row["former_id"] or row["id"]
        elif model is SubjectRequest:
            moved["excluded"] = [*map(self._key, row["excluded"])]
            moved["accepted"] = {self._key(key): seen for key, seen in row["accepted"].items()}
        elif model is Item:
            moved["key"], moved["group"] = self._key(row["key"]), self._key(row["group"])
            if row["row"].isdecimal():
                moved["row"] = str(self._pk(row["model"], int(row["row"])))
        return moved

    def ledger_line(self, line: Row) -> Row:
        moved = dict(line)
        for choice in line.keys() & {"excluded", "accepted"}:
            moved[choice] = [*map(self._key, line[choice])]
        if "rows" in line:
            moved["rows"] = [[label, self._pk(label, pk)] for label, pk in line["rows"]]
        return moved

    def advance_sequences(self) -> None:
        """SQLite does this by itself. No sequence steps back, or a deleted row's id would recur."""
        if connection.vendor != "postgresql":
            return
        with connection.cursor() as cursor:
            for model in self._shifts:
                cursor.execute(
                    "SELECT setval(name, greatest(nextval(name), %s)) "
                    "FROM pg_get_serial_sequence(%s, %s) AS name",
                    [
                        model._base_manager.aggregate(last=Max("pk"))["last"],
                        connection.ops.quote_name(model._meta.db_table),
                        model._meta.pk.column,
                    ],
                )

    def _pk(self, label: str, pk: int | str) -> int | str:
        return pk + self._shifts.get(apps.get_model(label), 0) if isinstance(pk, int) else pk

    def _key(self, key: str) -> str:
        """A subject request knows such a row as, say, ``finding_12``."""
        name, _, number = key.rpartition("_")
        if name in self._by_name and number.isdecimal():
            return f"{name}_{int(number) + self._by_name[name]}"
        return key


def _keep_writers_out(models: list[type[Model]]) -> None:
    """On SQLite, the transaction has done so."""
    if connection.vendor == "postgresql" and models:
        names = ", ".join(connection.ops.quote_name(model._meta.db_table) for model in models)
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {names} IN SHARE ROW EXCLUSIVE MODE")
