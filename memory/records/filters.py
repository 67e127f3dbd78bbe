"""Narrowing a list of records. Words and metadata are matched here and not in SQL, where the two
databases differ on case, escapes and JSON."""

import json
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from itertools import islice
from typing import Any

import regex
from django.db.models import Q, QuerySet
from django.utils import timezone

from memory.errors import Invalid
from memory.records import item_keys, origins
from memory.records.drafts import clean_origin
from memory.records.models import Record, RecordStatus
from memory.text.detectors.hidden_characters import INVISIBLE
from memory.text.tokens import UNSPACED, fold, unaccented

#: What ``Record.state`` can be.
STATES = [*RecordStatus.values, "restricted", "expired"]
#: The ``source`` that finds records which state none.
NO_SOURCE = "none"
ORDERINGS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}

_ROWS_AT_ONCE = 500
_WORDED = ("text", "key", "head", "predicate", "tail", "metadata")
_UNSEEN = regex.compile(rf"[{INVISIBLE}--[\s\x00]]", regex.V1)
_IDLE_SPACE = regex.compile(rf"(?<={UNSPACED}) | (?={UNSPACED})", regex.V1)
_EQUALITIES = {"$eq": operator.eq, "$ne": operator.ne}


@dataclass(frozen=True, kw_only=True)
class Filters:
    """All that are given must match."""

    kinds: Sequence[str] = ()
    source: str = ""
    trust: int | None = None
    status: str = ""
    #: How it starts, to the letter.
    origin: str = ""
    #: When it was written. Both ends count.
    since: datetime | None = None
    until: datetime | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    #: As ``ids_containing`` takes it.
    text: str = ""
    #: A search box's: like ``text``, but also in the origin, or the whole of the subject's id.
    words: str = ""

    def __post_init__(self) -> None:
        check_filter(self.metadata)


@dataclass(frozen=True)
class Typed:
    """A value in a filter as a person typed it: 17 matches both the number and the string."""

    text: str


def matching(found: QuerySet[Record], wanted: Filters, *, most: int, skip: int = 0) -> list[Record]:
    """The newest first. It reads no further than it must."""
    found = _by_columns(found, wanted).order_by("-id")
    if not (wanted.metadata or wanted.text or wanted.words):
        return list(found[skip : skip + most])
    return list(found.filter(id__in=list(islice(_by_content(found, wanted), skip, skip + most))))


def ids_containing(found: QuerySet[Record], words: str) -> Iterator[str]:
    """Of those whose text, key, relation or metadata holds the words in a row, the newest first.

    Case, accents, invisible characters and spacing do not count. Blank words match nothing.
    """
    return _by_content(found, Filters(text=words)) if words else iter(())


def newest_first(found: QuerySet[Any], *fields: str) -> Iterator[dict[str, Any]]:
    """A query for each batch, so that no cursor is open while the caller writes, or stops early."""
    rows = rest = found.order_by("-id").values("id", *fields)
    while batch := list(rest[:_ROWS_AT_ONCE]):
        yield from batch
        if len(batch) < _ROWS_AT_ONCE:
            return
        rest = rows.filter(id__lt=batch[-1]["id"])


class Phrase:
    """Words to look for in the keys, strings and numbers of a JSON value."""

    def __init__(self, words: str) -> None:
        self._plain = _plain(words)

    def is_in(self, value: Any) -> bool:
        # No stored text has a NUL, so a match cannot run from one string into the next.
        return bool(self._plain) and self._plain in _plain("\0".join(_texts_in([value])))


def _by_columns(found: QuerySet[Record], wanted: Filters) -> QuerySet[Record]:
    exact = {
        "kind__in": wanted.kinds or None,
        "source": "" if wanted.source == NO_SOURCE else wanted.source or None,
        "trust": wanted.trust,
        "created_at__gte": wanted.since,
        "created_at__lte": wanted.until,
    }
    found = found.filter(**{name: value for name, value in exact.items() if value is not None})
    if wanted.origin:
        # Cleaned as it was when written, so that an address is found by pasting it whole.
        found = found.filter(origins.starting_with(clean_origin(wanted.origin) or wanted.origin))
    return found.filter(_in_state(wanted.status)) if wanted.status else found


def _in_state(state: str) -> Q:
    live, expired = Q(status=RecordStatus.LIVE), Q(expires_at__lte=timezone.now())
    of_live = {
        "restricted": live & Q(restricted=True),
        "expired": live & expired & Q(restricted=False),
        "live": live & ~expired & Q(restricted=False),
    }
    return of_live.get(state, Q(status=state))


def _by_content(found: QuerySet[Record], wanted: Filters) -> Iterator[str]:
    text, words, subject = Phrase(wanted.text), Phrase(wanted.words), "scope__subject__external_id"
    fields = _WORDED if wanted.text or wanted.words else ("metadata",)
    for row in newest_first(found, *fields, *(("origin", subject) if wanted.words else ())):
        if wanted.metadata and not holds(row["metadata"], wanted.metadata):
            continue
        if wanted.text and not text.is_in(_said_in(row)):
            continue
        if (
            not wanted.words
            or row[subject] == wanted.words
            or words.is_in([*_said_in(row), row["origin"]])
        ):
            yield row["id"]


def _said_in(row: Mapping[str, Any]) -> list[Any]:
    relation = f"{row['head']} {row['predicate']} {row['tail']}" if row["head"] else ""
    said = [row["text"], row["key"], relation, row["metadata"]]
    if row["key"].startswith(item_keys.PREFIX):
        # As the store serves them, without JSON's escapes.
        said += item_keys.Address.of(row["key"]), item_keys.value_in(row["text"])
    return said


def _texts_in(values: Iterable[Any]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict):
            yield from value
            yield from _texts_in(value.values())
        elif isinstance(value, list | tuple):
            yield from _texts_in(value)
        elif isinstance(value, int | float) and not isinstance(value, bool):
            # PostgreSQL gives 1e20 back in full.
            yield format(Decimal(repr(value)), "f")


def _plain(text: str) -> str:
    if text.isascii():
        return " ".join(text.lower().split())
    seen = unaccented(_UNSEEN.sub("", fold(text)))
    return _IDLE_SPACE.sub("", " ".join(seen.split()))


def check_filter(wanted: Mapping[str, Any]) -> None:
    """Refuse a bad operator even if no record would get as far as it."""
    waiting = list(wanted.values())
    while waiting:
        each = waiting.pop()
        if isinstance(each, list):
            waiting += each
        elif isinstance(each, dict) and any(name.startswith("$") for name in each):
            for name, other in each.items():
                _compares(None, name, other)
        elif isinstance(each, dict):
            waiting += each.values()


def holds(value: Mapping[str, Any], wanted: Mapping[str, Any]) -> bool:
    return all(_matches(value.get(name), each) for name, each in wanted.items())


def _matches(value: Any, wanted: Any) -> bool:
    """LangGraph's filters: objects match by the fields given, and lists element by element."""
    if isinstance(wanted, Typed):
        return wanted.text == (value if isinstance(value, str) else json.dumps(value))
    if isinstance(wanted, dict):
        if any(name.startswith("$") for name in wanted):
            return all(_compares(value, *each) for each in wanted.items())
        return isinstance(value, dict) and holds(value, wanted)
    if isinstance(wanted, list):
        is_alike = isinstance(value, list) and len(value) == len(wanted)
        return is_alike and all(map(_matches, value, wanted))
    return bool(value == wanted)


def _compares(value: Any, name: str, other: Any) -> bool:
    if name in _EQUALITIES:
        return bool(_EQUALITIES[name](value, other))
    if name not in ORDERINGS:
        known = ", ".join([*_EQUALITIES, *ORDERINGS])
        raise Invalid(f"A filter has no operator {name[:40]!r}. The operators are: {known}.")
    if (bound := as_number(other)) is None:
        raise Invalid(f"In a filter, {name} takes a number.")
    number = as_number(value)
    return number is not None and bool(ORDERINGS[name](number, bound))


def as_number(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return None
