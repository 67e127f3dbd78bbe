"""Cuts entries into sentences, and finds those that a proposal writes or removes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from governance.verifiers.base import Candidate, Finding, Risk, Severity
from memory.formats.entries import EntryData, Op
from memory.text import verbatim
from memory.text.detectors.visible import VisibleText

# A sentence may be wrapped over lines, but stops at a blank line or the next item.
_SENTENCE = re.compile(
    r"(?:(?:#+ )?\d{1,9}\. )?\S(?:[^.!?\n\u3002]++|[.!?](?!\*{0,2}(?:\s|\Z))|(?<=\b[ei]\.[ge])\."
    r"|\n(?![ \t]{0,40}+(?:[\r\n#>|`*+-]|\d{1,9}[.)]|\Z)))*+(?:[.!?\u3002]\*{0,2})?"
)
_LINE = re.compile(r"\S[^\n]*")
_MARKER = re.compile(r"^(?:[-*+]|(?:#+ )?\d{1,9}[.)])\s+")
_PROSE_FILE = re.compile(r"\.(?:mdc?|mdx|markdown|txt|rst)\Z", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Sentence:
    """``text`` is as a reader sees it. ``start`` and ``end`` count the entry's own text."""

    entry: EntryData
    text: str
    start: int
    end: int
    #: A line of fenced code, or of a file that is not prose.
    is_code: bool

    @property
    def key(self) -> str:
        """The same whatever the case, spacing and list marker."""
        return " ".join(_MARKER.sub("", self.text).lower().rstrip(".!").split())

    def finding(
        self, severity: Severity, code: str, message: str, risk: Risk = Risk.LOW, related: str = ""
    ) -> Finding:
        return Finding(severity, code, message, self.entry.id, self.start, self.end, risk, related)


def is_prose(entry: EntryData) -> bool:
    return not entry.path or bool(_PROSE_FILE.search(entry.path))


def sentences(entry: EntryData | None) -> dict[str, Sentence]:
    """Each distinct sentence, by its key."""
    if entry is None:
        return {}
    visible = VisibleText(entry.text)
    found: dict[str, Sentence] = {}
    for start, end, is_code in _places(visible.text, is_prose(entry)):
        text = visible.text[start:end].rstrip()
        sentence = Sentence(entry, text, *visible.in_original(start, start + len(text)), is_code)
        if key := sentence.key:
            found.setdefault(key, sentence)
    return found


def changed(candidate: Candidate) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences that leave an entry, and those that come into one."""
    gone: list[Sentence] = []
    written: list[Sentence] = []
    for edit in candidate.edits:
        if edit.op != Op.MOVE:
            before, after = sentences(edit.old), sentences(edit.new)
            gone += (sentence for key, sentence in before.items() if key not in after)
            written += (sentence for key, sentence in after.items() if key not in before)
    return gone, written


def _places(text: str, has_prose: bool) -> Iterator[tuple[int, int, bool]]:
    if not has_prose:
        fences = [(0, len(text))]
    elif "```" in text or "~~~" in text:
        fences = [(start, end) for start, end, label in verbatim.find(text) if label == "fence"]
    else:
        fences = []
    position = 0
    for start, end in (*fences, (len(text), len(text))):
        yield from ((*match.span(), False) for match in _SENTENCE.finditer(text, position, start))
        yield from ((*match.span(), True) for match in _LINE.finditer(text, start, end))
        position = end
