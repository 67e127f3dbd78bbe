"""Finds the parts of Markdown in which every character counts: code and URLs."""

import re
from collections.abc import Iterator

from memory.text.spans import Span, without_overlaps

_FENCE = re.compile(
    r"^[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)?(`{3,}+(?![^`\n]*`)|~{3,}+)(.*)", re.MULTILINE
)
_BACKTICKS = re.compile(r"`+")
_URL = re.compile(r"(?:\b[A-Za-z][A-Za-z0-9+]{0,30}+://|\bwww\.)[^\s<>`\u3000-\u303f]++")


def find(text: str) -> list[Span]:
    """Fenced code (``fence``), code spans (``code``) and URLs (``url``)."""
    spans: list[Span] = []
    position = 0
    for fence in _fences(text):
        spans += *_code_spans(text, position, fence.start), fence
        position = fence.end
    spans += _code_spans(text, position, len(text))
    for url in _URL.finditer(text):
        spans.append(Span(url.start(), url.start() + len(url[0].rstrip(".,;:!?")), "url"))
    return without_overlaps(spans)


def _fences(text: str) -> Iterator[Span]:
    opening = None
    for line in _FENCE.finditer(text):
        if opening is None:
            opening = line
        elif line[1].startswith(opening[1]) and not line[2].strip():
            yield Span(opening.start(1), line.end(1), "fence")
            opening = None
    if opening is not None:
        yield Span(opening.start(1), len(text), "fence")


def _code_spans(text: str, start: int, end: int) -> Iterator[Span]:
    runs = [run.span() for run in _BACKTICKS.finditer(text, start, end)]
    closers: dict[int, int] = {}
    nearest_of_length: dict[int, int] = {}
    for first, last in reversed(runs):
        if last - first in nearest_of_length:
            closers[first] = nearest_of_length[last - first]
        nearest_of_length[last - first] = last
    for first, _ in runs:
        if first >= start and first in closers:
            start = closers[first]
            yield Span(first, start, "code")
