"""Finds known people's identifiers in a text, at a cost that adds the two sizes."""

from collections.abc import Iterable
from functools import cached_property

import regex

from memory.text.spans import Span, without_overlaps
from memory.text.tokens import SPACED, UNSPACED, fold
from memory.text.visible import VisibleText

_PART = regex.compile(rf"{SPACED}+|{UNSPACED}|[+@]", regex.V1)
_MOST_PARTS = 10
_SHORTEST_NUMBER = 5
# Callers do name their subjects so, and every rulebook would mention them.
_NOBODY = frozenset(
    [
        "user",
        "customer",
        "client",
        "default",
        "test",
        "admin",
        "guest",
        "anonymous",
        "unknown",
        "agent",
        "system",
        "none",
        "will",
        "may",
        "the",
        "you",
    ]
)


class Mentions:
    def __init__(self, identifiers: Iterable[str]) -> None:
        self._identifiers = identifiers

    @cached_property
    def _known(self) -> set[str]:
        return set(map(fold, self._identifiers)) - _NOBODY

    def find(self, text: str) -> list[Span]:
        """Whole words only, whatever their case and spacing. Labelled ``known-subject``."""
        if not self._known:
            return []
        visible = VisibleText(text)
        parts = [part.span() for part in _PART.finditer(visible.text)]
        found = []
        for at, (start, _) in enumerate(parts):
            for _, end in parts[at : at + _MOST_PARTS]:
                written = fold(" ".join(visible.text[start:end].split()))
                if written in self._known and _is_telling(written):
                    found.append(Span(*visible.in_original(start, end), "known-subject"))
        return without_overlaps(found)


def _is_telling(identifier: str) -> bool:
    if identifier.isdigit():
        return len(identifier) >= _SHORTEST_NUMBER
    return len(identifier) >= (3 if identifier.isascii() else 2)
