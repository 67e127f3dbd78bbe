"""Reading the rows behind items, for a preview or an export."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import DateTimeField, QuerySet

from audit.registry import Holds
from governance.compliance import disclosures
from governance.compliance.models import Item
from governance.compliance.rights import item_groups, readable, scan
from memory.documents.models import Document, EntryRevision
from memory.records.models import Record
from memory.runs.models import Checkpoint, Run
from memory.text.mentions.finder import Mentions

#: The lookups that lead from a row to the names of the agents that have been given it.
_RECIPIENTS: dict[type[Any], tuple[str, ...]] = {
    Record: ("scope__agent__name", "servings__run__handed_to__name"),
    Run: ("agent__name", "handed_to__name"),
    Checkpoint: ("run__agent__name", "run__handed_to__name"),
    # An agent that no longer has the document had it in its earlier runs.
    Document: ("agents__name", "servings__run__agent__name"),
}
#: Fields that hold no words, but that a person needs in order to make sense of their data.
_CONTEXT = ("kind", "status", "source", "score", "verdict", "importance")


@dataclass(frozen=True)
class Described:
    item: Item
    #: The fields that can hold personal data, where they are not empty.
    values: dict[str, Any]
    context: dict[str, Any]
    recipients: list[str]

    @property
    def noun(self) -> str:
        return item_groups.row_noun(self.item.model)

    def text(self, mentions: Mentions) -> str:
        values = {k: v for k, v in self.values.items() if not isinstance(v, bytes)}
        if "figures" in values:
            # A check's figures are its workings, and matter only where they quote the person.
            texts = scan.texts_in(values["figures"], with_keys=True)
            values["figures"] = [text for text in dict.fromkeys(texts) if mentions.are_in(text)]
        return "\n".join(
            f"{label}: {text}" if label else text
            for label, text in readable.lines(values, user="The user")
        )


def described(items: Sequence[Item], *, with_recipients: bool = True) -> Iterator[Described]:
    """One model after another, leaving out those whose row has gone since the search."""
    for label in dict.fromkeys(item.model for item in items):
        alike = [item for item in items if item.model == label]
        has_bytes = Holds.BYTES in scan.declaration_of(label).fields.values()
        size = scan.LARGE_ROWS_AT_ONCE if has_bytes else scan.ROWS_AT_ONCE
        for at in range(0, len(alike), size):
            yield from _of_one_model(alike[at : at + size], with_recipients)


def _of_one_model(items: list[Item], with_recipients: bool) -> Iterator[Described]:
    declaration = scan.declaration_of(items[0].model)
    stored = declaration.model._default_manager.filter(pk__in=[item.row for item in items])
    personal = scan.searched_fields(declaration)
    context = [
        field.name
        for field in declaration.model._meta.concrete_fields
        if field.name in _CONTEXT or isinstance(field, DateTimeField)
    ]
    rows = {str(row["pk"]): row for row in stored.values("pk", *personal, *context)}
    recipients = _recipients(stored) if with_recipients else {}
    for item in items:
        if row := rows.get(item.row):
            values = {
                name: bytes(row[name]) if declaration.fields[name] is Holds.BYTES else row[name]
                for name in personal
                if row[name]
            }
            given = {name: row[name] for name in context if row[name] not in (None, "")}
            yield Described(item, values, given, sorted(recipients.get(item.row, ())))


def _recipients(stored: QuerySet[Any]) -> dict[str, set[str]]:
    if stored.model is EntryRevision:
        documents = dict(stored.values_list("pk", "entry__document"))
        of_documents = _recipients(Document.objects.filter(id__in=set(documents.values())))
        return {pk: of_documents[document] for pk, document in documents.items()}
    names = defaultdict(set)
    for lookup in _RECIPIENTS.get(stored.model, ()):
        for pk, name in stored.values_list("pk", lookup).distinct():
            if name:
                names[pk].add(name)
    if stored.model is Record:
        for pk, name in disclosures.recipients_of(list(stored.values_list("pk", flat=True))):
            names[pk].add(name)
    return names
