"""The days, weeks, months and years that a query names, in English or in figures.

dateparser gives instants where periods are needed, and reads "we" and "May I" as dates.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from dateutil.parser import parserinfo
from dateutil.relativedelta import relativedelta, weekday

_NAMES = parserinfo()
_DAY, _WEEK, _MONTH, _YEAR = (
    relativedelta(days=1),
    relativedelta(weeks=1),
    relativedelta(months=1),
    relativedelta(years=1),
)
_UNITS = {
    "hour": relativedelta(hours=1),
    "day": _DAY,
    "week": _WEEK,
    "month": _MONTH,
    "year": _YEAR,
}
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNTS = {word: n for n, word in enumerate(_NUMBERS, 1)} | {"a": 1, "an": 1, "couple": 2, "few": 3}
_DAYS_BACK = {"day before yesterday": 2, "yesterday": 1, "last night": 1}

_PIECES = {
    "day": r"(?P<day>[0-3]?[0-9])(?:st|nd|rd|th)?",
    "month": rf"(?P<month>{'|'.join(name for names in _NAMES.MONTHS for name in names)})\b\.?",
    "year": r"(?P<year>(?:19|20)[0-9]{2})",
    "count": rf"(?:a )?(?P<count>[0-9]{{1,3}}|{'|'.join(_COUNTS)})(?: of)?",
    "unit": rf"(?P<unit>{'|'.join(_UNITS)})s?",
    "weekday": rf"(?P<weekday>{'|'.join(name for _, name in _NAMES.WEEKDAYS)})",
    # Alone, "may", "march" and 2000 are as likely to be something else.
    "lead": r"(?:(?:in|during|of|from|early|late|mid|this|(?P<last>last))[ -]"
    r"|(?<=since )|(?<=after )|(?<=before )|(?<=between )|(?<=\x00 and )|(?<=\x00 to ))",
}
#: The fullest first, since words that one has taken are not read again.
_FORMS = [
    re.compile(rf"(?<![\w/.-])(?:{form.format(**_PIECES)})(?![\w/-]|\.[0-9])", re.I | re.A)
    for form in (
        r"{year}[-/.](?P<month>[01]?[0-9])[-/.]{day}(?:T[0-9:.+Z-]*)?",
        r"(?P<first>[0-3]?[0-9])[-/.](?P<second>[0-3]?[0-9])[-/.]{year}",
        r"{day}\.?[ -]?(?:of )?{month}(?:[,-]? ?{year})?",
        r"{month} (?:the )?{day}(?:,? ?{year})?",
        r"{month},? (?:of )?{year}",
        r"{year}-(?P<month>[01][0-9])",
        # Twice, as the end of a range is known only once its start has been taken.
        *[r"{lead}{month}", r"{lead}{year}"] * 2,
        r"{count} {unit} (?P<ago>ago|back)(?P<to_the_day> today)?",
        r"(?P<named>day before yesterday|yesterday|last night|today|tonight"
        r"|this (?:morning|afternoon|evening))",
        r"(?:(?:the )?(?:past|last|previous) {count}|the last|past) {unit}",
        r"(?:this|(?P<last>last|previous)) (?:(?P<weekend>weekend)|(?P<whole>week|month|year))",
        r"(?:on|this|(?P<last>last)) {weekday}",
    )
]
# Most queries name no time, and this finds that out at a tenth of the cost.
_HINT = re.compile(
    rf"[0-9]|day|night|hour|week|month|year|this|\b{_PIECES['month']}", re.IGNORECASE
)
_LEADING = re.compile(
    r"(?P<near>\b\w*(?:day|night|week|weekend|month)s? )?"
    r"\b(?P<word>since|after|before) (?:the )?\Z",
    re.IGNORECASE,
)
#: Two periods, once their words have been taken out.
_RANGE = re.compile(r"between \0 and \0|\0 ?(?:to|until|through|-|\u2013) ?\0", re.IGNORECASE)
_LONG_AGO = relativedelta(years=100)


class Period(NamedTuple):
    start: datetime
    #: The first moment that is no longer in it.
    end: datetime


class Named(NamedTuple):
    periods: list[Period]
    #: The text without the words that named them.
    rest: str
    #: The dates among those words. A record may spell the same date, but has its own "yesterday".
    dates: str


def named_in(text: str, now: datetime) -> Named:
    """Days begin in ``now``'s time zone. A date with no year is the latest that has begun."""
    periods: list[Period] = []
    dates: list[str] = []

    def take(found: re.Match[str]) -> str:
        said = {name: value.lower() for name, value in found.groupdict().items() if value}
        is_date = bool(said.keys() & {"year", "month"})
        # In "the Friday before 18 March", the Friday is not counted back from now.
        read = list(_dates(said, now) if is_date else () if dates else _relative(said, now))
        if not read:
            return found[0]
        if leading := _LEADING.search(found.string[: found.start()]):
            read = [_beside(each, leading, now) for each in read]
        periods.extend(read)
        if is_date:
            dates.append(found[0])
        return "\0"

    if _HINT.search(text):
        text = " ".join(text.split())
        for form in _FORMS:
            text = form.sub(take, text)
    if len(periods) > 1 and _RANGE.search(text):
        periods = [Period(min(each.start for each in periods), max(each.end for each in periods))]
    return Named(periods, text.replace("\0", " "), " ".join(dates))


def _beside(period: Period, leading: re.Match[str], now: datetime) -> Period:
    """ "The week before 3 May" is near that day, and "before 3 May" is all that came earlier."""
    if leading["word"].lower() == "before":
        if leading["near"]:
            return Period(period.start - _WEEK, period.end)
        return Period(period.start - _LONG_AGO, period.start)
    return period if leading["near"] else Period(period.start, max(period.end, now))


def _dates(said: dict[str, str], now: datetime) -> Iterator[Period]:
    if "first" in said:
        # Nothing says whether 3/4/2026 is in March or April, so both are favoured.
        for day, month in {(said["first"], said["second"]), (said["second"], said["first"])}:
            yield from _dates({"year": said["year"], "month": month, "day": day}, now)
        return
    month = said.get("month", "1")
    length = _DAY if "day" in said else _MONTH if "month" in said else _YEAR
    # Eight years always hold a 29 February.
    for year in [int(said["year"])] if "year" in said else range(now.year, now.year - 9, -1):
        try:
            start = datetime(
                year, _NAMES.month(month) or int(month), int(said.get("day", 1)), tzinfo=now.tzinfo
            )
        except ValueError:
            continue
        if "year" in said or (start + length if "last" in said else start) <= now:
            yield Period(start, start + length)
            return


def _relative(said: dict[str, str], now: datetime) -> Iterator[Period]:
    today, back = _start_of("day", now), int("last" in said)
    if "named" in said:
        start, length = today - _DAY * _DAYS_BACK.get(said["named"], 0), _DAY
    elif "weekday" in said:
        latest = relativedelta(weekday=weekday(_NAMES.weekday(said["weekday"]) or 0, -1))
        start, length = today - _DAY * back + latest, _DAY
    elif "weekend" in said:
        start, length = _start_of("week", now) + _DAY * 5 - _WEEK * back, _DAY * 2
    elif "whole" in said:
        length = _UNITS[said["whole"]]
        start = _start_of(said["whole"], now) - length * back
    else:
        count = said.get("count", "1")
        length = _UNITS[said["unit"]]
        start = now - length * (_COUNTS.get(count) or int(count))
        if "ago" not in said:
            yield Period(start, now)
            return
        unit = "day" if "to_the_day" in said else said["unit"]
        start, length = _start_of(unit, start), _UNITS[unit]
    yield Period(start, start + length)


def _start_of(unit: str, moment: datetime) -> datetime:
    hour = moment.replace(minute=0, second=0, microsecond=0)
    day = hour.replace(hour=0)
    return {
        "hour": hour,
        "day": day,
        "week": day - _DAY * day.weekday(),
        "month": day.replace(day=1),
        "year": day.replace(month=1, day=1),
    }[unit]
