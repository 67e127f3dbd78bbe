"""Dates in their common spellings. A time with no zone is UTC."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import product
from typing import Any

from governance.importers.readers.json_values import quoted
from governance.importers.readers.result import Choices, DateOrder
from memory.errors import Invalid

_YEAR_LAST = re.compile(r"(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_CLOCK = re.compile(
    r"(?i)(?:,? at |,? |T)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:([ap])\.?m\.?)? ?"
    r"(?:Z|UTC|GMT)? ?([+-]\d\d(?::?\d\d)?)?$"
)
_WEEKDAY_OR_ORDINAL = re.compile(r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b")
_DAYS = ["%Y %m %d"] + [
    shape.format(month=month, year=year)
    for shape, month, year in product(
        ("%d {month} {year}", "{month} %d {year}"), ("%b", "%B"), ("%Y", "%y")
    )
]
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_LONGEST = 64


class Dates:
    """Reads one file's dates. Whether 01/02 is in January is settled by all of them together."""

    def __init__(self, choices: Choices, values: Iterable[tuple[str, Any]] = ()) -> None:
        self._hint = choices.hints.dates
        self._order = choices.dates or _order_of(values, self._hint)

    def read(self, value: Any) -> datetime | None:
        if value is None or value == "":
            return None
        words = " ".join(str(value).split()) if isinstance(value, str | int | float) else "?"
        with suppress(ValueError, OverflowError, OSError):
            if len(words) <= _LONGEST:
                moment = self._parse(words)
                moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
                if moment.year >= 1900:
                    return moment
        raise Invalid(f"{quoted(words)} is not a date that can be read. Write it as 2025-12-31.")

    def _parse(self, words: str) -> datetime:
        if re.fullmatch(r"\d{5}(\.\d+)?", words):
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(words) * 86_400))
        if re.fullmatch(r"(\d{9,10}|\d{12,13})(\.\d+)?", words):
            return datetime.fromtimestamp(float(words) / (1000 if float(words) > 1e11 else 1), UTC)
        with suppress(ValueError):
            return datetime.fromisoformat(words)
        if not (clock := _CLOCK.search(words)):
            return self._day(words)
        hour, minute, second, half, zone = clock.groups("")
        hours = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)
        day = self._day(words[: clock.start()]).date()
        return datetime.fromisoformat(f"{day}T{hours:02}:{minute}:{second or '00'}{zone}")

    def _day(self, words: str) -> datetime:
        shapes = _DAYS
        if numeric := _YEAR_LAST.fullmatch(words):
            order = self._order or _shown_by(numeric)
            if not order and int(numeric[1]) != int(numeric[3]):
                raise _ambiguous("It", words, self._hint)
            year = "%Y" if len(numeric[4]) == 4 else "%y"
            shapes = [f"%m %d {year}" if order == "mdy" else f"%d %m {year}"]
        parts = re.findall(r"[^\W年月日]+", _WEEKDAY_OR_ORDINAL.sub("", words))
        plain = " ".join("Sep" if part.lower() == "sept" else part for part in parts)
        for shape in shapes:
            with suppress(ValueError):
                return datetime.strptime(plain, shape).replace(tzinfo=UTC)
        raise ValueError(words)


def _order_of(values: Iterable[tuple[str, Any]], hint: str) -> DateOrder:
    shown: dict[DateOrder, tuple[str, str]] = {}
    for place, value in values:
        numeric = _YEAR_LAST.match(value.strip()) if isinstance(value, str) else None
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
