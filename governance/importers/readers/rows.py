"""Rows with named fields, from CSV or JSON. mem0's and OpenMemory's rows are such rows too."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from governance.importers.readers import json_values
from governance.importers.readers.dates import Dates
from governance.importers.readers.result import Haul, Row
from memory import limits
from memory.errors import Invalid
from memory.formats.tabular import squeezed

#: If a row has several spellings of one field, the first here counts and the rest are metadata.
_SPELLINGS = {
    "text": "text memory content fact value observation message note notes",
    "subject": "subject subjectid userid user customerid customer",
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
_DROPPED = {"hash", "score", "embedding", "vector"}
_KINDS = ("episode", "fact", "summary", "relation")
#: A file cannot vouch for itself, so nothing in it is as trusted as an operator's own words.
_SOURCES = {each: each for each in ("user", "web", "tool", "agent")} | {"operator": "user"}
_GONE = {
    *("deleted", "archived", "paused", "superseded", "merged", "retracted", "expired"),
    *("quarantined", "restricted", "erased", "inactive", "invalid"),
}
_NO_VALUE = {"", "null", "none", "nan", "nat", "n/a", "na", "#n/a", "-", "\\n"}

Placed = tuple[str, Any]


def known(titles: Iterable[str]) -> set[str]:
    return {_FIELDS[word] for word in map(squeezed, titles) if word in _FIELDS}


def read(haul: Haul, where: str, items: Sequence[Placed], source: str = "") -> None:
    """``source`` is for rows that name none."""
    sorted_out = []
    for place, item in items:
        with haul.trying(f"{where}, {place}"):
            sorted_out.append((place, *_sort_out(json_values.fields(item))))
    dates = Dates(
        haul.choices,
        (
            (place.capitalize(), own.get(name))
            for place, own, _ in sorted_out
            for name in ("occurred_at", "expires_at")
        ),
    )
    for place, own, rest in sorted_out:
        here = f"{where}, {place}"
        with haul.trying(here):
            if state := _why_gone(own):
                haul.leave_out(here, f"The file marks it as {state}.")
            else:
                row = _row(here, own, rest, dates)
                haul.rows.append(row if "source" in own else replace(row, source=source))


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
            is_blank = isinstance(value, str) and value.strip().lower() in _NO_VALUE
            if name == "text" or not is_blank:
                own[name] = value
        elif title.lower() not in _DROPPED:
            rest[title] = value
    return own, rest


def _why_gone(own: dict[str, Any]) -> str:
    state = json_values.keyword(own, "state")
    if state in _GONE:
        return state
    # OpenMemory leaves archived_at on a memory that has been made active again.
    marks = () if state == "active" else ("deleted", "archived", "superseded")
    return next((mark for mark in marks if own.get(mark)), "")


def _row(where: str, own: dict[str, Any], rest: dict[str, Any], dates: Dates) -> Row:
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
        subject=json_values.text(own, "subject").strip(),
        thread=json_values.text(own, "thread").strip(),
        source=_SOURCES.get(source, ""),
        origin=_origin(own, metadata),
        importance=_importance(json_values.keyword(own, "importance")),
        occurred_at=dates.read(own.get("occurred_at")),
        expires_at=dates.read(own.get("expires_at")),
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
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value, **json_values.FINITE)
    return value if isinstance(value, dict) else {"metadata": value}


def _importance(words: str) -> float:
    if not words:
        return 0.5
    with suppress(ValueError):
        number = float(words.replace(",", ".").strip().removesuffix("%"))
        if 0 <= (share := number / 100 if "%" in words else number) <= 1:
            return share
    raise Invalid(f"Its importance is {json_values.quoted(words)}, not a number from 0 to 1.")
