"""Where a detector found something."""

from collections.abc import Iterable
from typing import NamedTuple


class Span(NamedTuple):
    """``text[start:end]``, in code points, and the kind of thing that it is."""

    start: int
    end: int
    label: str

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


def without_overlaps(spans: Iterable[Span]) -> list[Span]:
    """In text order. Overlapping spans become one, labelled as the first and longest of them."""
    joined: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not joined or span.start >= joined[-1].end:
            joined.append(span)
        elif span.end > joined[-1].end:
            joined[-1] = joined[-1]._replace(end=span.end)
    return joined
