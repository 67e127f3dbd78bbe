"""Memory as HTML: always escaped, with marks on its spans and nothing left invisible."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from memory.text.detectors import hidden_characters


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    tag: str
    css: str = ""
    #: What it stands for, for the page to show beside it.
    meaning: object = None


_HIDDEN = "hidden"


class MarkedText:
    """Marks may overlap each other, and the parts that are cut from the text."""

    def __init__(self, text: str, marks: Iterable[Mark] = ()) -> None:
        self.text = text
        hidden = hidden_characters.find_all(text)
        suspects = (Mark(span.start, span.end, _HIDDEN) for span in hidden)
        opening: dict[int, list[Mark]] = {}
        edges = {0, len(text)}
        for mark in (*marks, *suspects):
            if 0 <= mark.start < min(mark.end, len(text)):
                opening.setdefault(mark.start, []).append(mark)
                edges |= {mark.start, min(mark.end, len(text))}
        self._edges = sorted(edges)
        self._active: list[list[Mark]] = []
        active: list[Mark] = []
        for edge in self._edges:
            active = [mark for mark in active if mark.end > edge] + opening.get(edge, [])
            self._active.append(active)

    def html(self, start: int = 0, end: int | None = None) -> SafeString:
        end = len(self.text) if end is None else end
        first = bisect_right(self._edges, start) - 1
        cuts = [start, *self._edges[first + 1 : bisect_right(self._edges, end - 1)], end]
        segments = (
            _segment(self.text[left:right], self._active[first + index])
            for index, (left, right) in enumerate(pairwise(cuts))
        )
        return mark_safe("".join(segments))


def _segment(text: str, marks: list[Mark]) -> str:
    tags = {mark.tag for mark in marks}
    html: str = "".join(map(_exposed, text)) if _HIDDEN in tags else escape(text)
    if tags & {"ins", "del"} and text.isspace():
        html = html.replace("\r", "␍").replace("\t", "→\t").replace("\n", "↵\n")
    # In this order, changed words show on top of a finding's highlight.
    for tag, css in sorted({(mark.tag, mark.css) for mark in marks if mark.tag != _HIDDEN}):
        html = f'<{tag} class="{css}">{html}</{tag}>' if css else f"<{tag}>{html}</{tag}>"
    return html


def _exposed(character: str) -> str:
    if character.isascii() and character.isprintable():
        return escape(character)
    name = hidden_characters.describe(character)
    if unicodedata.category(character) in ("Ll", "Lu"):
        return format_html('<span class="lookalike" title="{}">{}</span>', name, character)
    return format_html('<span class="invisible" title="{}">{}</span>', name, name.split()[0])
