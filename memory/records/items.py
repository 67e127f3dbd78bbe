"""Reading items: facts that a key-value store finds by their exact address."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from memory import limits
from memory.documents.snapshots import in_batches
from memory.errors import Forbidden
from memory.records import item_keys, selectors
from memory.records.filters import check_filter, holds
from memory.records.item_index import Listed, index_of
from memory.records.item_keys import Address
from memory.records.models import Record, Scope
from memory.records.search import Limits, rank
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
    return item_keys.created_at(record.metadata, record.created_at)


def find(
    actor: Actor,
    subject: str | None,
    namespace: Sequence[str],
    *,
    key: str | None = None,
    without: Sequence[Sequence[str]] = (),
    where: Mapping[str, Any] | None = None,
    query: str = "",
    offset: int = 0,
    limit: int | None = None,
) -> list[Item]:
    """What is under a namespace, or with ``key`` the one item in it. A subject's own item hides
    a subject-less one at the same address. The order is by namespace, and then the oldest first,
    after those that a query ranks.
    """
    check_filter(where := where or {})
    end = None if limit is None else offset + limit
    if key is None:
        scopes = selectors.scopes_seen(actor, owner(actor), subject)
        first, ids = _matching(scopes, namespace, without, where, end, with_ids=bool(query.strip()))
        scores = _scores(actor, subject, query, ids, end)
        records = _still_live(list(dict.fromkeys([*scores, *first]))[offset:end])
        return [_item(record, scores.get(record.id)) for record in records]
    items = [
        item
        for item in map(_item, _at(actor, subject, Address(tuple(namespace), key)))
        if not any(map(item.address.is_under, without)) and holds(item.value, where)
    ]
    scores = _scores(actor, subject, query, [item.record.id for item in items], end)
    return [replace(item, score=scores.get(item.record.id)) for item in items[offset:end]]


def namespaces(actor: Actor, subject: str | None) -> list[tuple[str, ...]]:
    keys = _live(actor, subject).filter(key__startswith=item_keys.PREFIX).values_list("key")
    return sorted({Address.of(k).namespace for (k,) in keys if k.startswith(item_keys.PREFIX)})


def _live(actor: Actor, subject: str | None) -> QuerySet[Record]:
    return selectors.facts(actor, owner(actor), subject)


def _at(actor: Actor, subject: str | None, address: Address) -> list[Record]:
    found = _live(actor, subject).filter(key=address.record_key)
    return sorted(found, key=lambda record: bool(record.scope.subject_id))[-1:]


def _item(record: Record, score: float | None = None) -> Item:
    return Item(record, Address.of(record.key), item_keys.value_in(record.text), score)


def _matching(
    scopes: Sequence[Scope],
    namespace: Sequence[str],
    without: Sequence[Sequence[str]],
    where: Mapping[str, Any],
    count: int | None,
    *,
    with_ids: bool,
) -> tuple[list[str], list[str]]:
    """The ids of the first ``count`` that match and, if they are asked for, of all that do."""
    listed: list[Listed] = []
    ids: list[str] = []
    own_keys = None
    for scope in sorted(scopes, key=lambda each: not each.subject_id):
        index = index_of(scope)
        with index.lock:
            wanted = index.wanted(namespace, without, where, own_keys)
            listed += index.first(wanted, count)
            ids += index.ids(wanted) if with_ids else []
            own_keys = index.live_keys()
    return [each.id for each in sorted(listed)[:count]], ids


def _scores(
    actor: Actor, subject: str | None, query: str, ids: Sequence[str], count: int | None
) -> dict[str, float]:
    """Of the best of these, the best first."""
    if not (query.strip() and ids and count != 0):
        return {}
    most = min(count or limits.SEARCH_HITS, limits.SEARCH_HITS)
    found = rank(actor, owner(actor), query, subject, most, Limits(among=ids))
    return {each.id: round(sum(each.parts.values()), 6) for each in found.best}


def _still_live(ids: list[str]) -> list[Record]:
    """Whatever an index believes, only what the database still calls live is served."""
    live = {
        record.id: record
        for some in in_batches(ids)
        for record in selectors.servable_among(some).select_related("scope")
    }
    return [live[each] for each in ids if each in live]
