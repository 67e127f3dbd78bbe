"""Dates in their common spellings. A time with no zone is UTC."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from dateutil import parser

from governance.importers.readers.json_values import quoted
from governance.importers.readers.result import Choices, DateOrder
from memory.errors import Invalid

_YEAR_LAST = re.compile(r"(?<![\d:/.-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_UNMISTAKABLE = re.compile(
    r"(?i)(?<!\d)\d{4}[ /.-]+\d\d?[ /.-]+\d|\A\d{14}\Z"
    r"|jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec"
)
_UNSET = re.compile(r"(?i)0(\.0+)?$|-1$|000[01]-0[01]-0[01]|9999-12-31|(never|infinity)$")
#: What dateutil misreads or stops at, and what it gets instead.
_REWRITES = [
    (re.compile(pattern), instead)
    for pattern, instead in (
        # JavaScript's (Central European Time), Java's [Europe/Paris], Go's monotonic clock.
        (r"(?<=\w) ?(\([^()]*\)|\[[^\]]*\]|m=[+-][\d.]+)$", ""),
        # It takes GMT+1 as POSIX does, for an hour behind.
        (r"(?i)(?<![a-z])(?:GMT|UTC) ?(?=[+-]\d)", ""),
        # Go names the zone after its offset.
        (r"(?<= [+-]\d{4}) (?:[A-Za-z]{1,5}|[+-]\d{2,4})$", ""),
        (r"(\d+) ?[年년] ?(\d+) ?[月월] ?(\d+) ?[日일]", r"\1-\2-\3 "),
    )
]
#: Hours from UTC. CST, IST and BST each name several zones, and so are not here.
_ZONES = {
    **{"UTC": 0, "UT": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2},
    **{"EEST": 3, "MSK": 3, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11},
    **{"NZST": 12, "NZDT": 13, "EDT": -4, "EST": -5, "CDT": -5, "MDT": -6, "MST": -7, "PDT": -7},
    **{"PST": -8, "AKDT": -8, "AKST": -9, "HST": -10},
}
#: dateutil fills in what is missing. Only a whole date reads the same with each of these.
_FILLERS = (datetime(2000, 1, 1), datetime(2004, 3, 2))  # noqa: DTZ001
#: MongoDB's, Firestore's and Protocol Buffers' timestamps.
_WRAPPERS = ("$date", "$numberLong", "_seconds", "seconds")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_LONGEST = 100


def is_unset(words: str) -> bool:
    """How programs write no date: zero, Go's and .NET's year 1, or the end of time."""
    return bool(_UNSET.match(words.strip()))


class Dates:
    """Reads one file's dates. Whether 01/02 is in January is settled by all of them together."""

    def __init__(self, choices: Choices, values: Iterable[tuple[str, Any]] = ()) -> None:
        self._hint = choices.hints.dates
        self._order = choices.dates or _order_of(values, self._hint)

    def read(self, value: Any) -> datetime | None:
        while isinstance(value, dict) and (inside := [value[n] for n in _WRAPPERS if n in value]):
            value = inside[0]
        if value is None or value == "" or is_unset(str(value)):
            return None
        words = " ".join(str(value).split()) if isinstance(value, str | int | float) else "?"
        with suppress(ValueError, ArithmeticError, OSError):
            if len(words) <= _LONGEST:
                moment = self._parse(words)
                moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
                if moment.year >= 1900:
                    return moment
        raise Invalid(f"{quoted(words)} is not a date that can be read. Write it as 2025-12-31.")

    def _parse(self, words: str) -> datetime:
        if re.fullmatch(r"\d{5}(\.\d+)?", words):
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(words) * 86_400))
        if unix := re.fullmatch(r"(\d{9,10})((?:\d{3}){0,3})(\.\d+)?", words):
            # Seconds, or a thousandth, millionth or billionth of one.
            return datetime.fromtimestamp(float(words) / 10 ** len(unix[2]), UTC)
        if dotnet := re.fullmatch(r"/Date\((\d{12,13})([+-]\d{4})?\)/", words):
            return self._parse(dotnet[1])
        with suppress(ValueError):
            return datetime.fromisoformat(words)
        words = _YEAR_LAST.sub(self._day, words)
        for pattern, instead in _REWRITES:
            words = pattern.sub(instead, words)
        # Numbers alone, in any other shape, leave it to guess which is which.
        if not _UNMISTAKABLE.search(words):
            raise ValueError(words)
        first, second = (parser.parse(words, default=each, tzinfos=_zone) for each in _FILLERS)
        if first != second:
            raise ValueError(words)
        return first

    def _day(self, numeric: re.Match[str]) -> str:
        """dateutil would swap the day and the month wherever that makes a date."""
        order = self._order or _shown_by(numeric)
        if not order and int(numeric[1]) != int(numeric[3]):
            raise _ambiguous("It", numeric[0], self._hint)
        shape = ("%m %d " if order == "mdy" else "%d %m ") + ("%Y" if numeric[4][2:] else "%y")
        day = datetime.strptime(" ".join(numeric.group(1, 3, 4)), shape).replace(tzinfo=UTC)
        return day.date().isoformat()


def _zone(name: str | None, offset: int | None) -> int:
    """In seconds from UTC."""
    if offset is None and name and name not in _ZONES:
        raise Invalid(
            f"Its date is in the zone {quoted(name)}, which is unknown or means several. "
            "Write the offset instead, as in +05:30."
        )
    return _ZONES[name or "UTC"] * 3_600 if offset is None else offset


def _order_of(values: Iterable[tuple[str, Any]], hint: str) -> DateOrder:
    shown: dict[DateOrder, tuple[str, str]] = {}
    for place, value in values:
        numeric = _YEAR_LAST.search(value[:_LONGEST]) if isinstance(value, str) else None
        if numeric and int(numeric[1]) != int(numeric[3]):
            shown.setdefault(_shown_by(numeric), (place, numeric[0]))
    open_one = shown.pop("", None)
    if open_one and len(shown) != 1:
        raise _ambiguous(*open_one, hint)
    return next(iter(shown)) if len(shown) == 1 else ""


def _shown_by(numeric: re.Match[str]) -> DateOrder:
    if int(numeric[3]) > 12:
        return "mdy"
    return "dmy" if int(numeric[1]) > 12 or numeric[2] == "." else ""


def _ambiguous(place: str, words: str, hint: str) -> Invalid:
    return Invalid(
        f"{place} has the date {quoted(words)}, which may be day first or month first. "
        f"Choose the order of dates ({hint}), or write them as 2025-12-31."
    )
