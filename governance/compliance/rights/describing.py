"""Reading the rows behind items, for a preview or an export."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import DateTimeField

from audit.registry import Holds
from governance.compliance.models import Item
from governance.compliance.rights import scanning
from memory.documents.models import Document, EntryRevision
from memory.records.models import Record
from memory.runs.models import Checkpoint, Run

#: The lookups that lead from a row to the names of the agents that have been given it.
_RECIPIENTS: dict[str, tuple[str, ...]] = {
    Record._meta.label: ("scope__agent__name", "servings__run__handed_to__name"),
    Run._meta.label: ("agent__name", "handed_to__name"),
    Checkpoint._meta.label: ("run__agent__name", "run__handed_to__name"),
    Document._meta.label: ("agents__name",),
    EntryRevision._meta.label: ("entry__document__agents__name",),
}
#: Fields that hold no words, but that a person needs in order to make sense of their data.
_CONTEXT = ("kind", "status", "source", "score", "verdict", "importance")


@dataclass(frozen=True)
class Described:
    item: Item
    noun: str
    #: The fields that can hold personal data, where they are not empty.
    values: dict[str, Any]
    context: dict[str, Any]
    recipients: list[str]

    @property
    def text(self) -> str:
        return "\n".join(
            text
            for value in self.values.values()
            if not isinstance(value, bytes)
            for text in scanning.texts_in(value, with_keys=False)
        )


def described(items: Sequence[Item]) -> Iterator[Described]:
    """In the same order, leaving out those whose row has gone since the search."""
    found: dict[str, Described] = {}
    for label in {item.model for item in items}:
        found |= _of_one_model(label, [item for item in items if item.model == label])
    return (found[item.key] for item in items if item.key in found)


def _of_one_model(label: str, items: list[Item]) -> dict[str, Described]:
    declaration = scanning.declaration_of(label)
    stored = declaration.model._default_manager.filter(pk__in=[item.row for item in items])
    personal = scanning.searched_fields(declaration)
    context = [
        field.name
        for field in declaration.model._meta.concrete_fields
        if field.name in _CONTEXT or isinstance(field, DateTimeField)
    ]
    rows = {str(row["pk"]): row for row in stored.values("pk", *personal, *context)}
    recipients = _recipients(label, stored)
    return {
        item.key: Described(
            item,
            scanning.noun_of(label),
            {
                name: bytes(row[name]) if declaration.fields[name] is Holds.BYTES else row[name]
                for name in personal
                if row[name]
            },
            {name: row[name] for name in context if row[name] not in (None, "")},
            sorted(recipients[item.row]),
        )
        for item in items
        if (row := rows.get(item.row))
    }


def _recipients(label: str, stored: Any) -> dict[str, set[str]]:
    names = defaultdict(set)
    lookups = _RECIPIENTS.get(label, ())
    if label == EntryRevision._meta.label:
        # An agent that no longer has the document had it in its earlier runs.
        lookups += ("entry__document__servings__run__agent__name",)
    for lookup in lookups:
        for pk, name in stored.values_list("pk", lookup).distinct():
            if name:
                names[pk].add(name)
    return names
