"""A word-level diff for people to read."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

import regex

from memory.text import significant_words
from memory.text.alignment import Gap, gaps
from memory.text.spans import Span
from memory.text.tokens import SPACED

PieceKind = Literal["same", "removed", "added"]

# URLs, addresses and numbers are single words, so that a changed one is shown whole.
_TOKEN = regex.compile(
    r"[a-z][a-z0-9+]{0,30}+://[^\s<>`\"')\]]+(?<![.,;:!?])"
    r"|(?<![\w.+-])[\w.+-]{1,64}+@[\w-]++(?:\.[\w-]++)*+"
    rf"|\p{{Sc}}?\d++(?:[.,:]\d++)*+%?{SPACED}*+"
    rf"|{SPACED}++(?:['\u2019\u200c\u200d]{SPACED}++)*+"
    r"|\r\n|[ \t]++|(?s:.)[\p{M}\p{Emoji_Modifier}]*+(?:\u200d\p{Extended_Pictographic}\p{M}*+)*+",
    regex.V1,
)
_LARGEST_ISLAND = 12


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of text, and where it stands (or would stand) in the old and the new text."""

    kind: PieceKind
    text: str
    old_start: int
    new_start: int
    significant: bool = False


def word_diff(old: str, new: str) -> list[Piece]:
    """Same and removed pieces join to ``old``; same and added pieces join to ``new``."""
    pieces: list[Piece] = []
    old_at = new_at = 0
    for change in _changes(old, new):
        if change.old_start > old_at:
            pieces.append(Piece("same", old[old_at : change.old_start], old_at, new_at))
        pieces += _changed_pieces(old, new, change)
        old_at, new_at = change.old_end, change.new_end
    if old_at < len(old):
        pieces.append(Piece("same", old[old_at:], old_at, new_at))
    return pieces


def _changes(old: str, new: str) -> Iterator[Gap]:
    whole = Gap(0, len(old), 0, len(new))
    lines = _gaps_by(lambda text: text.splitlines(keepends=True), old, new, whole)
    for hunk in _joined(lines, old, lambda _before, island, _after: not island.strip()):
        words = _joined(
            _gaps_by(_TOKEN.findall, old, new, hunk),
            old,
            lambda _before, island, _after: not island.strip(" \t"),
        )
        yield from _joined(words, old, _is_chance_match)


def _gaps_by(split: Callable[[str], list[str]], old: str, new: str, within: Gap) -> Iterator[Gap]:
    old_items = split(old[within.old_start : within.old_end])
    new_items = split(new[within.new_start : within.new_end])
    old_at = list(accumulate(map(len, old_items), initial=within.old_start))
    new_at = list(accumulate(map(len, new_items), initial=within.new_start))
    for old_start, old_end, new_start, new_end in gaps(old_items, new_items):
        yield Gap(old_at[old_start], old_at[old_end], new_at[new_start], new_at[new_end])


def _joined(changes: Iterable[Gap], old: str, absorb: Callable[[Gap, str, Gap], bool]) -> list[Gap]:
    """Make one change of two wherever ``absorb`` says so of the common text between them."""
    joined: list[Gap] = []
    for change in changes:
        if joined and absorb(joined[-1], old[joined[-1].old_end : change.old_start], change):
            joined[-1] = joined[-1]._replace(old_end=change.old_end, new_end=change.new_end)
        else:
            joined.append(change)
    return joined


def _is_chance_match(before: Gap, island: str, after: Gap) -> bool:
    shorter_change = min(
        max(gap.old_end - gap.old_start, gap.new_end - gap.new_start) for gap in (before, after)
    )
    return len(island.strip()) <= min(_LARGEST_ISLAND, shorter_change // 3)


def _changed_pieces(old: str, new: str, change: Gap) -> Iterator[Piece]:
    old_words = significant_words.find(old, change.old_start, change.old_end)
    new_words = significant_words.find(new, change.new_start, change.new_end)
    old_counts = Counter(old[start:end].lower() for start, end, _ in old_words)
    new_counts = Counter(new[start:end].lower() for start, end, _ in new_words)

    def stretches(
        text: str, start: int, end: int, words: list[Span]
    ) -> Iterator[tuple[int, str, bool]]:
        for word in words:
            folded = text[word.start : word.end].lower()
            # A word that both sides hold was only swept up with its neighbours.
            if old_counts[folded] != new_counts[folded]:
                if word.start > start:
                    yield start, text[start : word.start], False
                yield word.start, text[word.start : word.end], True
                start = word.end
        if start < end:
            yield start, text[start:end], False

    for start, text, is_significant in stretches(old, change.old_start, change.old_end, old_words):
        yield Piece("removed", text, start, change.new_start, is_significant)
    for start, text, is_significant in stretches(new, change.new_start, change.new_end, new_words):
        yield Piece("added", text, change.old_end, start, is_significant)
