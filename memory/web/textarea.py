"""Text from a textarea. Browsers change line ends, and those must not count as edits."""

from collections.abc import Sequence

from memory.formats.entries import EntryData, Kind
from memory.formats.markdown import newline_of, with_line_ends_of
from memory.formats.skills import File


def whole_text(kind: Kind, entries: Sequence[EntryData], typed: str) -> str:
    return with_line_ends_of(entries, typed) if kind.is_markdown else _ending_in("\n", typed)


def text_with(entries: Sequence[EntryData], entry_id: str, typed: str) -> str:
    """A Markdown document's text with one entry retyped, or left out if that is blank."""
    body = _ending_in(newline_of(entries), typed).strip("\r\n").rstrip()
    parts: list[str] = []
    for entry in entries:
        if entry.id != entry_id:
            parts.append(entry.text)
        elif body:
            parts.append(entry.before + body + entry.after)
        elif parts and entry is not entries[-1]:
            # The entry above takes the wider gap, so that it does not run into the one below.
            above = parts[-1].rstrip("\r\n")
            parts[-1] = above + max(parts[-1][len(above) :], entry.after, key=len)
    return "".join(parts)


def file_with(earlier: EntryData | None, typed: str) -> File:
    newline = "\r\n" if earlier and "\r\n" in earlier.body else "\n"
    return File(text=_ending_in(newline, typed))


def _ending_in(newline: str, typed: str) -> str:
    return typed.replace("\r\n", "\n").replace("\n", newline)
