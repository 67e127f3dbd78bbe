"""Reading every row that can hold personal data, as the registry declares them."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import JSONField, QuerySet, TextField
from django.db.models.functions import Cast

from audit.registry import DECLARATIONS, Declaration, Holds
from audit.snapshot import read_snapshot
from governance.compliance.rights import item_groups
from memory.records.models import Record
from memory.runs.models import Checkpoint, Run, ThreadPart
from memory.text.mentions.finder import Mentions
from memory.text.mentions.prefilter import Prefilter
from memory.text.spans import Span
from memory.workspaces.models import StoredReply

ROWS_AT_ONCE = 500
#: A row with bytes can take megabytes.
LARGE_ROWS_AT_ONCE = 20
SEARCHED = (Holds.TEXT, Holds.NAME, Holds.JSON, Holds.COPY, Holds.BYTES)
#: When a row was last written, for the tables that grow with agents' traffic.
WRITTEN_AT: dict[type[Any], str] = {
    Record: "created_at",
    Run: "active_at",
    Checkpoint: "run__active_at",
    ThreadPart: "checkpoint__run__active_at",
}
#: The clocks of two servers may differ by this much.
_SKEW = timedelta(seconds=1)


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

    def mentions_of(self, mentions: Mentions) -> Iterator[tuple[str, Span]]:
        for text in filter(None, self.texts()):
            if mentions.prefilter.may_match(text.encode()):
                yield from ((text, span) for span in mentions.find(text))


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


def tagged(subject_id: str) -> Iterator[Row]:
    for declaration in (each for each in searched_models() if each.subject):
        theirs = declaration.model._default_manager.filter(**{declaration.subject: subject_id})
        yield from rows_of(declaration, theirs)


def written_since(
    declaration: Declaration, workspace_id: str, since: datetime | None
) -> QuerySet[Any]:
    """All rows of a table that does not say when each was written."""
    found, lookup = stored(declaration, workspace_id), WRITTEN_AT.get(declaration.model)
    return found.filter(**{f"{lookup}__gte": since - _SKEW}) if since and lookup else found


def candidates(
    declaration: Declaration, found: QuerySet[Any], prefilter: Prefilter
) -> Iterator[Row]:
    """The rows that may hold a mention. The rest are read once, as bare columns, many at a time."""
    keys = (
        _keys_of_candidates(declaration, found, prefilter) if searched_fields(declaration) else []
    )
    for at in range(0, len(keys), ROWS_AT_ONCE):
        some = declaration.model._default_manager.filter(pk__in=keys[at : at + ROWS_AT_ONCE])
        yield from rows_of(declaration, some)


def _keys_of_candidates(
    declaration: Declaration, found: QuerySet[Any], prefilter: Prefilter
) -> list[Any]:
    def column(name: str) -> Any:
        is_json = isinstance(declaration.model._meta.get_field(name), JSONField)
        return Cast(name, TextField()) if is_json else name

    size = LARGE_ROWS_AT_ONCE if declaration.model is Checkpoint else ROWS_AT_ONCE // 5
    columns = map(column, searched_fields(declaration))
    with read_snapshot():
        return keys_matching(found.order_by().values_list("pk", *columns), prefilter, size)


def keys_matching(found: QuerySet[Any, Any], prefilter: Prefilter, size: int = 100) -> list[Any]:
    """Each row is a key, and then texts or bytes."""

    def may_match(some: Sequence[tuple[Any, ...]]) -> bool:
        values = [value for row in some for value in row[1:] if value]
        texts = "\n".join([each for each in values if isinstance(each, str)])
        blobs = (bytes(each) for each in values if not isinstance(each, str))
        return prefilter.may_match(texts.encode()) or any(map(prefilter.may_match, blobs))

    keys: list[Any] = []
    waiting = found.iterator(size)
    while page := list(islice(waiting, size)):
        if may_match(page):
            keys += (row[0] for row in page if may_match([row]))
    return keys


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
