"""Rows with named fields, from CSV or JSON. mem0's and OpenMemory's rows are such rows too."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

from governance.importers.readers import json_values, lifespans, owners
from governance.importers.readers.dates import Dates
from governance.importers.readers.named_fields import Field, fields_of, is_blank, named, parsed
from governance.importers.readers.result import Haul, LeftOut, Row
from memory import limits
from memory.errors import Invalid
from memory.formats.tabular import squeezed

#: If a row has several spellings of one field, the first here counts and the rest are metadata.
_SPELLINGS = {
    "text": "text memory content fact value observation message note notes newmemory",
    "subject": " ".join(owners.SUBJECT),
    "kind": "kind",
    "key": "key",
    "thread": "thread threadid conversationid",
    "source": "source",
    "origin": "origin",
    "importance": "importance",
    "occurred_at": "occurredat createdat created timestamp datetime date",
    "expires_at": "expiresat expirationdate expires expiry",
    "state": "lifecyclestate state status",
    "deleted": "deletedat",
    "archived": "archivedat",
    "superseded": "replacedby supersededby",
    "metadata": "metadata",
    "relation": "relation",
}
_RANKED = [(word, name) for name, words in _SPELLINGS.items() for word in words.split()]
_FIELDS = dict(_RANKED)
#: What the other tool computed for its own search.
_DROPPED = {"hash", "score", "embedding", "vector", "fact_embedding"}
_KINDS = ("episode", "fact", "summary", "relation")
#: A file cannot vouch for itself, so nothing in it is as trusted as an operator's own words.
_SOURCES = {each: each for each in ("user", "web", "tool", "agent")} | {"operator": "user"}
_IDS = ("memoryid", "id", "uuid")

Placed = tuple[str, Any]


class _Read(NamedTuple):
    place: str
    item: dict[str, Any]
    fields: list[Field]


def known(titles: Iterable[str]) -> set[str]:
    return {_FIELDS[word] for word in map(squeezed, titles) if word in _FIELDS}


def read(haul: Haul, where: str, items: Sequence[Placed], source: str = "") -> owners.Agents:
    """``source`` is for rows that name none."""
    agents, wanted = owners.Agents(haul, where), []
    for place, item in items:
        with haul.trying(f"{where}, {place}"):
            fields = fields_of(json_values.fields(item))
            agents.check(fields)
            wanted.append(_Read(place, item, fields))
    agents.warn()
    dates = Dates(
        haul.choices,
        ((e.place.capitalize(), value) for e in wanted for value in lifespans.dates_in(e.fields)),
    )
    overtaken = dict(_overtaken(wanted, dates))
    for place, item, fields in wanted:
        with haul.trying(here := f"{where}, {place}"):
            expires_at = lifespans.end(fields, dates)
            if place in overtaken:
                raise LeftOut(overtaken[place])
            own, rest = _sort_out(item)
            row = replace(
                _row(here, own, rest, source),
                subject=owners.subject(fields),
                occurred_at=lifespans.start(fields, dates),
                expires_at=expires_at,
            )
            haul.rows.append(row)
    return agents


def _overtaken(rows: Sequence[_Read], dates: Dates) -> Iterator[tuple[str, str]]:
    """A log has a row for each change to a memory, and only the last says what became of it."""
    by_memory = defaultdict(list)
    for row in rows:
        for field in named(row.fields, _IDS)[:1]:
            owner = [repr(each.value) for each in named(row.fields, owners.SUBJECT)[:1]]
            by_memory[str(field.value), *owner].append(row)
    for changes in (each for each in by_memory.values() if len(each) > 1):
        times = [_changed_at(each, dates) for each in changes]
        if all(times):
            changes = [changes[at] for _, at in sorted(zip(times, count()))]
        *earlier, last = changes
        if lifespans.is_deletion(last.fields):
            yield from ((each.place, "Another row of the file deletes it.") for each in earlier)
        elif lifespans.is_update(last.fields):
            yield from ((each.place, "Another row of the file replaces it.") for each in earlier)


def _changed_at(row: _Read, dates: Dates) -> datetime | None:
    with suppress(Invalid):
        changed = lifespans.start(row.fields, dates, lifespans.CHANGED)
        return changed or lifespans.start(row.fields, dates)
    return None


@lru_cache(maxsize=64)
def _columns(titles: tuple[str, ...]) -> dict[str, str]:
    by_word = {squeezed(title): title for title in reversed(titles)}
    chosen = {name: by_word[word] for word, name in reversed(_RANKED) if word in by_word}
    return {title: name for name, title in chosen.items()}


def _sort_out(item: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The fields that mean something here, under our names, and the rest under their own."""
    columns = _columns(tuple(item))
    own, rest = {}, {}
    for title, value in item.items():
        if value in (None, "", [], {}):
            continue
        if name := columns.get(title):
            if name == "text" or not is_blank(value):
                own[name] = value
        elif title.lower() not in _DROPPED:
            rest[title] = value
    return own, rest


def _row(where: str, own: dict[str, Any], rest: dict[str, Any], usual_source: str) -> Row:
    relation = _relation(own, rest)
    kind = json_values.keyword(own, "kind") or ("relation" if relation else "fact")
    if kind not in _KINDS:
        raise Invalid(f"Its kind is {json_values.quoted(kind)}, not one of {', '.join(_KINDS)}.")
    source = json_values.keyword(own, "source")
    if source and source not in _SOURCES:
        rest["source"] = own["source"]
    if json_values.keyword(own, "state") not in ("", "active", "live"):
        rest["status"] = own["state"]
    if "origin" in own and not _as_origin(own["origin"]):
        rest["origin"] = own["origin"]
    metadata = rest | _metadata(own.get("metadata", {}))
    json_values.check_depth(metadata)
    return Row(
        where=where,
        text=json_values.required(own, "text"),
        kind=kind,
        key=json_values.text(own, "key").strip(),
        thread=json_values.text(own, "thread").strip(),
        source=_SOURCES.get(source, "") if "source" in own else usual_source,
        origin=_origin(own, metadata),
        importance=_importance(json_values.keyword(own, "importance")),
        metadata=metadata,
        relation=relation,
    )


def _origin(own: dict[str, Any], metadata: dict[str, Any]) -> str:
    """Other tools keep it in the metadata, often as a ``source`` that is an address."""
    source = _as_origin(metadata.get("source"))
    stated = _as_origin(own.get("origin")) or _as_origin(metadata.get("origin"))
    return stated or (source if "://" in source else "")


def _as_origin(value: Any) -> str:
    is_one = isinstance(value, str) and len(value) <= limits.ORIGIN_CHARACTERS
    return value.strip() if is_one else ""


def _relation(own: dict[str, Any], rest: dict[str, Any]) -> tuple[str, str, str] | None:
    if not isinstance(parts := own.get("relation"), dict):
        if parts:
            rest["relation"] = parts
        return None
    head, predicate, tail = (json_values.required(parts, name) for name in ("from", "type", "to"))
    return head, predicate, tail


def _metadata(value: Any) -> dict[str, Any]:
    value = parsed(value)
    return value if isinstance(value, dict) else {"metadata": value}


def _importance(words: str) -> float | None:
    if not words:
        return None
    with suppress(ValueError):
        number = float(words.replace(",", ".").strip().removesuffix("%"))
        if 0 <= (share := number / 100 if "%" in words else number) <= 1:
            return share
    raise Invalid(f"Its importance is {json_values.quoted(words)}, not a number from 0 to 1.")
