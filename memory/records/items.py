"""Reading items: facts that a key-value store finds by their exact address."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from memory import limits
from memory.errors import Forbidden
from memory.records import item_keys, selectors
from memory.records.filters import holds
from memory.records.item_keys import Address
from memory.records.models import Record, RecordKind
from memory.records.search import search
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent


@dataclass(frozen=True)
class Item:
    record: Record
    address: Address
    value: dict[str, Any]
    score: float | None = None


def owner(actor: Actor) -> Agent:
    if actor.agent is None:
        raise Forbidden("Only an agent keeps items. People read them as its facts.")
    return actor.agent


def created_at(record: Record) -> datetime:
    """A new value is a new record, which carries over when the item was first put."""
    try:
        return datetime.fromisoformat(record.metadata["created_at"])
    except (KeyError, ValueError):
        return record.created_at


def find(
    actor: Actor,
    subject: str | None,
    namespace: Sequence[str],
    *,
    key: str | None = None,
    without: Sequence[Sequence[str]] = (),
    where: Mapping[str, Any] | None = None,
    query: str = "",
) -> list[Item]:
    """What is under a namespace, or with ``key`` the one item in it. A subject's own item hides
    a subject-less one at the same address. The order is by namespace, and then the oldest first.
    """
    found = _live(actor, subject)
    if key is None:
        found = found.filter(key__startswith=item_keys.start_of(namespace))
    else:
        found = found.filter(key=Address(tuple(namespace), key).record_key)
    by_key = {each.key: each for each in sorted(found, key=lambda r: bool(r.scope.subject_id))}
    read = (Item(r, Address.of(r.key), item_keys.value_in(r.text)) for r in by_key.values())
    items = [
        item
        for item in read
        # SQLite's prefix match ignores case.
        if item.record.key.startswith(item_keys.start_of(namespace))
        and not any(map(item.address.is_under, without))
        and holds(item.value, where or {})
    ]
    items.sort(key=lambda i: (i.address.namespace, created_at(i.record), i.record.number))
    return _ranked(actor, subject, query, items) if query.strip() else items


def namespaces(actor: Actor, subject: str | None) -> list[tuple[str, ...]]:
    keys = _live(actor, subject).filter(key__startswith=item_keys.PREFIX).values_list("key")
    return sorted({Address.of(k).namespace for (k,) in keys if k.startswith(item_keys.PREFIX)})


def _live(actor: Actor, subject: str | None) -> QuerySet[Record]:
    return selectors.facts(actor, owner(actor), subject)


def _ranked(actor: Actor, subject: str | None, query: str, items: list[Item]) -> list[Item]:
    kinds, most = [RecordKind.FACT], limits.SEARCH_HITS
    hits = search(actor, owner(actor), query, subject=subject, kinds=kinds, limit=most)
    scores = {hit.record.id: hit.score for hit in hits}
    scored = (replace(item, score=scores.get(item.record.id)) for item in items)
    return sorted(scored, key=lambda item: (item.score is None, -(item.score or 0)))
