"""Reading every row that can hold personal data, as the registry declares them."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from django.db.models import QuerySet

from audit.registry import DECLARATIONS, Declaration, Holds
from governance.compliance.rights import item_groups
from memory.records.models import Record
from memory.text.detectors.mentions import Mentions
from memory.workspaces.models import StoredReply

ROWS_AT_ONCE = 500
#: A row with bytes can take megabytes.
LARGE_ROWS_AT_ONCE = 20
SEARCHED = (Holds.TEXT, Holds.NAME, Holds.JSON, Holds.COPY, Holds.BYTES)


class Row(NamedTuple):
    declaration: Declaration
    pk: Any
    subject: str | None
    #: The ids of what it is a copy or part of, and of what it cannot outlast, if any.
    part_of: str
    deleted_with: str
    values: Mapping[str, Any]

    @property
    def key(self) -> str:
        return key_of(self.declaration, self.pk)

    def texts(self) -> Iterator[str]:
        for name, value in self.values.items():
            yield from texts_in(value, with_keys=self.declaration.fields[name] is Holds.JSON)

    def matches(self, mentions: Mentions) -> set[str]:
        return {span.label for text in self.texts() if text for span in mentions.find(text)}


def key_of(declaration: Declaration, pk: object) -> str:
    return pk if isinstance(pk, str) else f"{declaration.model._meta.model_name}_{pk}"


def current_label(label: str) -> str:
    """The ledger is never rewritten, so it knows a model by the label that it had then."""
    return {"proposals.Trial": "proposals.ReplayResult"}.get(label, label)


def declaration_of(label: str) -> Declaration:
    label = current_label(label)
    return next(each for each in DECLARATIONS.values() if each.model._meta.label == label)


def searched_fields(declaration: Declaration) -> list[str]:
    return [name for name, holds in declaration.fields.items() if holds in SEARCHED]


def searched_models() -> list[Declaration]:
    """Records first, as they are what an officer or a subject reads first."""
    found = (e for e in DECLARATIONS.values() if e.workspace and (searched_fields(e) or e.subject))
    return sorted(found, key=lambda each: each.model is not Record)


def stored(declaration: Declaration, workspace_id: str) -> QuerySet[Any]:
    return declaration.model._default_manager.filter(**{declaration.workspace: workspace_id})


def rows(workspace_id: str) -> Iterator[Row]:
    for declaration in searched_models():
        yield from rows_of(declaration, stored(declaration, workspace_id))


def rows_of(declaration: Declaration, found: QuerySet[Any]) -> Iterator[Row]:
    fields = searched_fields(declaration)
    size = ROWS_AT_ONCE
    if Holds.BYTES in declaration.fields.values():
        # Most of these rows have no bytes at all, and need not be read a few at a time.
        blob = next(name for name in fields if declaration.fields[name] is Holds.BYTES)
        yield from _read(declaration, found.filter(**{f"{blob}__isnull": True}), fields, size)
        found, size = found.filter(**{f"{blob}__isnull": False}), LARGE_ROWS_AT_ONCE
    yield from _read(declaration, found, fields, size)


def in_pages(found: QuerySet[Any], size: int = ROWS_AT_ONCE) -> Iterator[list[Any]]:
    """By key, so that no cursor stays open while the caller writes. Tuples must start with it."""
    last = None
    while True:
        page = list((found if last is None else found.filter(pk__gt=last)).order_by("pk")[:size])
        if not page:
            return
        # Deleting a row clears its key.
        last = page[-1][0] if isinstance(page[-1], tuple) else page[-1].pk
        yield page


def texts_in(value: object, *, with_keys: bool) -> Iterator[str]:
    match value:
        case str():
            yield value
        case bytes() | memoryview():
            # Dropping the zero bytes reads UTF-16 and UTF-32 too, for Latin letters.
            yield bytes(value).replace(b"\0", b"").decode(errors="replace")
        case dict():
            yield from texts_in(
                [*value.values(), *(value if with_keys else ())], with_keys=with_keys
            )
        case list():
            for item in value:
                yield from texts_in(item, with_keys=with_keys)
        case int() if with_keys and not isinstance(value, bool):
            yield str(value)


def _read(
    declaration: Declaration, found: QuerySet[Any], fields: list[str], size: int
) -> Iterator[Row]:
    part_of, deleted_with = item_groups.part_of(declaration), item_groups.deleted_with(declaration)
    columns = [
        *dict.fromkeys(["pk", *fields, *part_of, *deleted_with, declaration.subject or "pk"])
    ]
    alone = item_groups.REPLIES if declaration.model is StoredReply else ""
    for page in in_pages(found.values_list(*columns), size):
        for values in page:
            row = dict(zip(columns, values, strict=True))
            yield Row(
                declaration,
                row["pk"],
                row.get(declaration.subject),
                next(filter(None, map(row.get, part_of)), alone),
                next(filter(None, map(row.get, deleted_with)), ""),
                {name: row[name] for name in fields},
            )
