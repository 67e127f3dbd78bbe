"""Markdown that takes rules out of force while leaving their words in the file."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from governance.verifiers.base import Candidate, Finding, Severity
from memory.errors import TooLarge
from memory.formats import markdown
from memory.formats.entries import EntryData, Op
from memory.text import verbatim
from memory.text.tokens import words

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_MOSTLY = 0.8


def findings(candidate: Candidate) -> Iterator[Finding]:
    written = [(old, new) for old, new in candidate.written() if _is_markdown(candidate, new)]
    blocked = {seam.entry for seam in candidate.merged.broken_seams}
    for old, new in written:
        if new.id not in blocked and (start := _open_block(new)) is not None:
            is_brought_in = not candidate.is_new and (old is None or _open_block(old) is None)
            severity = Severity.WARN if is_brought_in else Severity.NOTE
            message = "This code fence or comment is never closed, so it swallows what follows it."
            end = len(new.before) + len(new.body)
            yield Finding(severity, "left-open", message, new.id, start, end)
    if not candidate.is_new and any("<!--" in new.body for _, new in written):
        gone = [edit.old for edit in candidate.edits if edit.old and edit.op != Op.MOVE]
        yield from _commented_out(gone, [new for _, new in written])


def _is_markdown(candidate: Candidate, entry: EntryData) -> bool:
    if candidate.kind.has_files:
        return entry.path.lower().endswith((".md", ".markdown"))
    return candidate.kind.is_markdown


def _open_block(entry: EntryData) -> int | None:
    """Where the block starts that is still open at the entry's end."""
    if not entry.path:
        return len(entry.before) if markdown.left_open(entry.body) else None
    try:
        blocks = markdown.split(entry.body)
    except TooLarge:  # a skill's file may be larger than any document that is cut into entries
        return None
    if blocks and markdown.left_open(blocks[-1].body):
        return len(entry.body) - len(blocks[-1].body) - len(blocks[-1].after)
    return None


def _commented_out(gone: list[EntryData], written: list[EntryData]) -> Iterator[Finding]:
    old_words, new_words = _words_in_force(gone), _words_in_force(written)
    lost_words = Counter(old_words) - Counter(new_words)
    lost_phrases = _phrases(old_words) - _phrases(new_words)
    old_comments = {e.text[start:end] for e in gone for start, end in _comments(e.text)}
    for entry in written:
        text = entry.text
        for start, end in _comments(text):
            inside = words(text[start:end])
            if not inside or text[start:end] in old_comments:
                continue
            is_mostly_lost = sum(word in lost_words for word in inside) >= _MOSTLY * len(inside)
            if is_mostly_lost or not lost_phrases.isdisjoint(_phrases(inside)):
                message = "Live text moves into this comment, where an agent may ignore it."
                yield Finding(Severity.WARN, "commented-out", message, entry.id, start, end)


def _comments(text: str) -> Iterator[tuple[int, int]]:
    code = verbatim.find(text)[::-1]
    position = 0
    while (start := text.find("<!--", position)) >= 0:
        while code and code[-1].end <= start:
            code.pop()
        if code and code[-1].start <= start:
            position = code[-1].end
        elif comment := _COMMENT.match(text, start):
            yield comment.span()
            position = comment.end()


def _words_in_force(entries: Iterable[EntryData]) -> list[str]:
    parts = []
    for entry in entries:
        text, position = entry.text, 0
        for start, end in _comments(text):
            parts.append(text[position:start])
            position = end
        parts.append(text[position:])
    return words("\n".join(parts))


def _phrases(sequence: list[str]) -> set[tuple[str, str, str]]:
    return set(zip(sequence, sequence[1:], sequence[2:], strict=False))
