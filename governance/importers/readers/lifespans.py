"""When a row became true, and whether it still is. Each store has its own way to say so."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from governance.importers.readers.dates import Dates, is_unset
from governance.importers.readers.named_fields import Field, named
from governance.importers.readers.result import LeftOut
from memory.errors import Invalid
from memory.formats.tabular import squeezed

#: Each state that is not served, with the other words for it.
_STATES = {
    "deleted": "delete deletion softdeleted softdelete removed remove tombstone tombstoned trashed "
    "purged erased discarded",
    "forgotten": "forget forgot",
    "invalid": "invalidated invalidate invalidation contradicted",
    "expired": "expire",
    "archived": "archive",
    "superseded": "supersede superceded replaced merged obsolete outdated deprecated stale",
    "retracted": "retract revoked withdrawn rejected",
    "inactive": "disabled deactivated",
    "paused": "",
    "quarantined": "",
    "restricted": "",
}
_GONE = {word: state for state, words in _STATES.items() for word in (state, *words.split())}
#: is_deleted: true
_FLAGS = {f"{be}{word}": state for word, state in _GONE.items() for be in ("", "is", "was")}
#: is_latest: false
_LIVE_FLAGS = {
    f"{be}{word}": state
    for state, words in (
        ("inactive", "active enabled live"),
        ("superseded", "latest current"),
        ("invalid", "valid"),
    )
    for word in words.split()
    for be in ("", "is")
}
_WHEN = ("at", "on", "date", "time", "timestamp", "ts", "atutc", "atms")
#: deleted_at, date_deleted, and Zep's t_invalid
_STAMPS = {
    name: state
    for word, state in _GONE.items()
    for name in (*(word + when for when in _WHEN), f"date{word}", f"t{word}")
}
#: OpenMemory, for one, leaves archived_at on a memory that has been made active again.
_UNDONE = ("archived", "paused", "inactive")
_POINTERS = {
    **dict.fromkeys(("replacedby", "supersededby", "mergedinto"), "superseded"),
    **dict.fromkeys(("replacedbyid", "supersededbyid", "mergedintoid"), "superseded"),
    "invalidatedby": "invalid",
    "deletedby": "deleted",
}
_EXPIRIES = {
    *(word + when for word in ("expires", "expire", "expiry", "expiration") for when in _WHEN),
    *("expires", "expiry", "expiration", "validto", "validuntil", "validthrough", "validend"),
    *("effectiveto", "effectiveuntil", "forgetafter", "deleteafter"),
}
_STATUSES = ("lifecyclestate", "lifecyclestatus", "lifecycle", "state", "status")
_EVENTS = ("event", "eventtype", "operation", "op", "action")
_YES, _NO = {"true", "t", "yes", "y", "x", "on"}, {"false", "f", "no", "n", "off"}

CHANGED = ("updatedat", "updated", "updatetime", "modifiedat", "modified", "lastmodified")
_ALWAYS_DATES = ("occurredat", "createdat", "created", "timestamp", "datetime", "date")
_STARTS = (
    *("occurredat", "validat", "validfrom", "tvalid", "happenedat", "eventtime", "eventdate"),
    *_ALWAYS_DATES[1:],
    *("createdon", "createdtime", "createtime", "createddate", "creationdate", "creationtime"),
    *("datecreated", "insertedat", "recordedat", "addedat", "time", "ts", *CHANGED),
)


def dates_in(fields: Sequence[Field]) -> Iterator[Any]:
    """The values that will be read as dates."""
    yield from (field.value for field in named(fields, _STARTS)[:1] if not field.is_nested)
    yield from (field.value for field in fields if field.word in _EXPIRIES)


def start(fields: Sequence[Field], dates: Dates, words: Sequence[str] = _STARTS) -> datetime | None:
    for field in named(fields, words):
        try:
            if moment := dates.read(field.value):
                return moment
        except Invalid:
            # A "time" may be a time of day, and metadata may hold anything.
            if field.word in _ALWAYS_DATES and not field.is_nested:
                raise
    return None


def end(fields: Sequence[Field], dates: Dates) -> datetime | None:
    """When it expires, if ever. Raises ``LeftOut`` if the file marks it as no longer there."""
    is_active = any(_word(each.value) == "active" for each in named(fields, _STATUSES)[:1])
    ends = []
    for field in fields:
        if state := _marked(field):
            raise _gone(state)
        if field.word in _EXPIRIES or (field.word == "ttl" and _is_epoch(field.value)):
            ends.append(_expiry(field, dates))
        elif (state := _STAMPS.get(field.word)) and not (is_active and state in _UNDONE):
            ends.append(_still_to_come(field.value, dates, state))
        elif (state := _FLAGS.get(field.word)) and _truth(field.value) is None:
            with suppress(Invalid):  # "deleted": "2025-03-14"
                dates.read(field.value)
                ends.append(_still_to_come(field.value, dates, state))
    return min(filter(None, ends), default=None)


def is_deletion(fields: Sequence[Field]) -> bool:
    stamps = (_STAMPS.get(each.word) for each in fields if _truth(each.value) is not False)
    return not {"deleted", "forgotten"}.isdisjoint([*map(_marked, fields), *stamps])


def is_update(fields: Sequence[Field]) -> bool:
    return any(_word(each.value) in ("update", "updated") for each in named(fields, _EVENTS))


def _marked(field: Field) -> str | None:
    word, value, is_nested = field
    if word in _STATUSES or word in (_EVENTS[:1] if is_nested else _EVENTS):
        said = _word(value).removeprefix("memory")
        # An episode may well be about something that was rejected or paused.
        if word in _EVENTS and _GONE.get(said) not in (
            "deleted",
            "forgotten",
            "invalid",
            "expired",
        ):
            return None
        return _GONE.get(said)
    if word in _FLAGS:
        return _FLAGS[word] if _truth(value) else None
    if word in _LIVE_FLAGS:
        return _LIVE_FLAGS[word] if _truth(value) is False else None
    return _POINTERS.get(word) if _truth(value) is not False else None


def _still_to_come(value: Any, dates: Dates, state: str) -> datetime | None:
    """Whatever else such a field holds, even a date that cannot be read, says that it is over."""
    if _truth(value) is False:
        return None
    with suppress(Invalid):
        if (moment := dates.read(value)) is None or moment > datetime.now(UTC):
            return moment
    raise _gone(state)


def _expiry(field: Field, dates: Dates) -> datetime | None:
    try:
        return None if _truth(field.value) is False else dates.read(field.value)
    except Invalid:
        if field.is_nested:  # such as a card's 12/27
            return None
        raise


def _truth(value: Any) -> bool | None:
    if isinstance(value, dict | list):
        return None
    if (word := str(value).strip().lower()) in _YES or word in ("1", "1.0"):
        return True
    return False if word in _NO or is_unset(word) else None


def _is_epoch(value: Any) -> bool:
    """DynamoDB's ``ttl`` is a moment. Others' is a length of time, in no agreed unit."""
    return str(value).isdigit() and len(str(value)) == 10


def _word(value: Any) -> str:
    return squeezed(unicodedata.normalize("NFKC", value)) if isinstance(value, str) else ""


def _gone(state: str) -> LeftOut:
    return LeftOut(f"The file marks it as {state}.")
