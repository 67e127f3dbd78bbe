"""A chart as data. The drawing, the table behind it and the CSV all come from this."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from datetime import date
from typing import IO, Literal, NamedTuple

from governance.drift.totals import ago

Unit = Literal["score", "index", "kappa", "percent", "count", "hours", "days"]

PERIODS = {7: "7 days", 30: "30 days", 90: "90 days", 365: "1 year"}
_FORMATS = {
    "score": "{:.2f}",
    "index": "{:.3f}",
    "kappa": "{:.2f}",
    "percent": "{:.0%}",
    "count": "{:,.0f}",
}
_MINUTES_IN = {"hours": 60, "days": 24 * 60}


def written(value: float | None, unit: Unit) -> str:
    if value is None:
        return "\N{EN DASH}"
    if unit in _MINUTES_IN:
        return _wait(value * _MINUTES_IN[unit])
    return _FORMATS[unit].format(value)


def dates_of(days: int) -> list[date]:
    return [ago(count) for count in reversed(range(days))]


class Tile(NamedTuple):
    label: str
    value: str
    note: str = ""


@dataclass(frozen=True)
class Series:
    label: str
    values: Sequence[float | None]
    look: Literal["line", "dots", "bars", "dashed"] = "line"


@dataclass(frozen=True)
class Chart:
    key: str
    title: str
    #: How to read it.
    note: str
    unit: Unit
    x_title: str
    x: Sequence[date | int | str]
    series: Sequence[Series]
    threshold: float | None = None
    #: By place on the x axis: what happened there, and where a click leads.
    marks: dict[int, str] = field(default_factory=dict)
    links: dict[int, str] = field(default_factory=dict)

    @property
    def shown(self) -> list[Series]:
        return [each for each in self.series if any(value is not None for value in each.values)]

    @property
    def drawing(self) -> dict[str, object]:
        return {
            "labels": [*map(_label, self.x)],
            "xTitle": self.x_title,
            "isDistribution": isinstance(self.x[0], str),
            "unit": self.unit,
            "threshold": self.threshold,
            "marks": self.marks,
            "links": self.links,
            "series": [
                asdict(each) | {"texts": [written(value, self.unit) for value in each.values]}
                for each in self.shown
            ],
        }

    @property
    def rows(self) -> Iterator[tuple[str, str, list[str], str]]:
        shown = self.shown
        for place, x in enumerate(self.x):
            cells = [written(each.values[place], self.unit) for each in shown]
            yield _label(x), self.links.get(place, ""), cells, self.marks.get(place, "")

    def write_csv(self, file: IO[str]) -> None:
        """Numbers and fixed words only, so no cell can be a formula."""
        table, shown = csv.writer(file), self.shown
        table.writerow([self.x_title, *(each.label for each in shown)])
        table.writerows(zip(self.x, *(each.values for each in shown), strict=True))


def sparkline(values: Iterable[float | None]) -> str:
    """The points of a polyline in a box of 100 by 24, on a fixed scale of 0 to 1."""
    listed = list(values)
    return " ".join(
        f"{100 * place / (len(listed) - 1):.1f},{23 - 22 * value:.1f}"
        for place, value in enumerate(listed)
        if value is not None
    )


def _wait(minutes: float) -> str:
    if minutes < 1:
        return "< 1 min" if minutes else "none"
    if minutes < 90:
        return f"{minutes:.0f} min"
    hours = minutes / 60
    return f"{hours:.1f} h" if hours < 48 else f"{hours / 24:,.1f} days"


def _label(x: date | int | str) -> str:
    return f"{x.day} {x:%b}" if isinstance(x, date) else str(x)
