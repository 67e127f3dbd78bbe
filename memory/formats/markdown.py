"""Markdown cut into entries that keep their source bytes."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from memory import limits
from memory.formats._blocks import LIST_MARKER, first_lines, too_many_entries
from memory.formats.entries import EntryData
from memory.formats.storable import check_length

# Markdown knows three line ends. str.splitlines knows more, so it is never used here.
LINE_END = re.compile(r"\r\n|\r|\n")
BLANK = " \t\r\n"

_OPENING_DASHES = re.compile(r"(?:[ \t\r\n]*[\r\n])?(---)[ \t]*(?=[\r\n])")
_CLOSING_DASHES = re.compile(r"[\r\n]---[ \t]*(?![^\r\n])")
_RAW_BLOCK = re.compile(r" {0,3}(?:```|~~~|<[!?]|<(?:script|pre|style|textarea)\b)", re.I)
_SAMPLED_ENTRIES = 25


class Block(NamedTuple):
    before: str
    body: str
    after: str


def split(text: str, *, at_top: bool = True) -> list[Block]:
    """Cut text into blocks which, joined, are the text. Blank text has none.

    Front matter is recognised only in text that stands ``at_top`` of its document.
    """
    check_length(len(text), "The text")
    span = front_matter_span(text) if at_top else None
    starts, offset = ([span[0]], span[1]) if span else ([], 0)
    line_starts = [offset, *(end.end() for end in LINE_END.finditer(text, offset))]
    starts += [line_starts[line] for line in first_lines(to_lf(text[offset:]) + "\n")]
    if len(starts) > limits.ENTRIES:
        raise too_many_entries()
    blocks: list[Block] = []
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        source = text[start:end]
        line_end = LINE_END.search(source, len(source.rstrip(BLANK)))
        cut = line_end.start() if line_end else len(source)
        blocks.append(Block("" if blocks else text[:start], source[:cut], source[cut:]))
    return blocks


def front_matter_span(text: str) -> tuple[int, int] | None:
    """From the opening dashes to the end of the closing ones, whatever stands between."""
    opening = _OPENING_DASHES.match(text)
    closing = opening and _CLOSING_DASHES.search(text, opening.end())
    return (opening.start(1), closing.end()) if opening and closing else None


def is_list_item(body: str) -> bool:
    return LIST_MARKER.match(body) is not None


def is_raw(body: str) -> bool:
    """Whether the block is a fence, comment or the like, which runs on until it is closed."""
    return _RAW_BLOCK.match(body) is not None


def left_open(body: str) -> bool:
    """Whether the block is never closed, and so would swallow what follows."""
    return is_raw(body) and len(first_lines(to_lf(body) + "\n\nnext\n")) == 1


def to_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def newline_of(entries: Sequence[EntryData]) -> str:
    """The document's usual line end, judged from entries spread over it."""
    sample = entries[:: len(entries) // _SAMPLED_ENTRIES + 1]
    ends = (LINE_END.search(entry.after or entry.body[:2000]) for entry in sample)
    counts = Counter(end[0] for end in ends if end)
    return counts.most_common(1)[0][0] if counts else "\n"


def with_line_ends_of(base_entries: Sequence[EntryData], text: str) -> str:
    """Undo what a browser's textarea does to line ends, so untouched entries stay untouched."""
    newline = newline_of(base_entries)
    text = to_lf(text)
    if any(entry.path for entry in base_entries):  # whole files, which are not cut into blocks
        same = (entry.body for entry in base_entries if to_lf(entry.body) == text)
        return next(same, text.replace("\n", newline))
    originals: defaultdict[str, deque[EntryData]] = defaultdict(deque)
    for entry in base_entries:
        originals[to_lf(entry.body)].append(entry)
    parts: list[str] = []
    for block in split(text):
        candidates = originals.get(block.body)
        old = candidates.popleft() if candidates else None
        sources = (old.before, old.body, old.after) if old else ("", "", "")
        for part, source in zip(block, sources, strict=True):
            parts.append(source if to_lf(source) == part else part.replace("\n", newline))
    return "".join(parts) or text
