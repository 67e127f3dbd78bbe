"""Rows from CSV and JSON, as people really save them.

A row that cannot be read comes as an ``Invalid`` in its place, so the caller may stop or go on.
"""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from memory.errors import Invalid
from memory.formats.encodings import Decoded, decode, other_format

_HEAD_LINES = 20
_HEAD_CHARACTERS = 200_000
_BETWEEN_VALUES = re.compile(r"(?:[\s,\x1a\x1e]|(?:#|//).*)*+")
_JSON = re.compile(r'(\[\s*)?\{|"\{|\[\s*\]\s*$')
_NEXT_OBJECT = re.compile(r"\n(?=\{)")


class Header(NamedTuple):
    line: int
    delimiter: str
    titles: list[str]


def text_of(data: bytes, name: str) -> Decoded:
    if other_format(data):
        raise Invalid(f"{name} is not plain text. From a spreadsheet, save it as CSV UTF-8.")
    text, encoding = decode(data, name)
    # Files that were joined with cat have a byte order mark at each seam.
    text = re.sub(r"\r\r\n|\r\n?", "\n", text).replace("\ufeff", "").strip("\x1a")
    # As copied from a chat. The line ends stay, so that messages count lines rightly.
    if text.lstrip().startswith("```") and text.rstrip().endswith("\n```"):
        text = re.sub(r"```.*", "", text.rstrip().removesuffix("```"), count=1)
    return Decoded(text, encoding)


def possible_headers(text: str) -> Iterator[Header]:
    """Titles and notes may stand above the header, and it is that which tells the delimiter."""
    for number, line in enumerate(text[:_HEAD_CHARACTERS].split("\n")[:_HEAD_LINES], 1):
        for delimiter in ",;\t|":
            row = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            yield Header(number, delimiter, [cell.strip() for cell in row])


def table(text: str, header: Header) -> Iterator[tuple[int, list[tuple[str, str]] | Invalid]]:
    """Each row's line, and its cells with their titles. After an open quote no row is certain."""
    lines = io.StringIO(text).readlines()[header.line :]
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    titles = [title or "(no name)" for title in header.titles]
    line = header.line + 1
    while True:
        try:
            words = [cell.strip(" \t\n\xa0") for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            fault = _quoting_fault(line, error)
            is_contained = header.line + reader.line_num == line
            if not (is_contained and lines[reader.line_num - 1].count('"') % 2 == 0):
                raise fault from None
            yield line, fault
        else:
            if any(words[len(titles) :]):
                fix = f"Put quotes around a cell that holds {header.delimiter!r}."
                yield line, Invalid(f"Line {line} has more cells than the header. {fix}")
            elif any(words) and words != header.titles:
                yield line, list(zip(titles, words, strict=False))
        line = header.line + reader.line_num + 1


def _quoting_fault(line: int, error: csv.Error) -> Invalid:
    if "limit" in str(error):
        return Invalid(f"Line {line} has a cell that is too long, or an open quote.")
    return Invalid(
        f"Line {line} has a quote that is not closed, or text after one. Inside a quoted cell, "
        'write a quote as "".'
    )


def begins_as_json(text: str) -> bool:
    """As objects do, a list of them, or a string that holds one."""
    gap = _BETWEEN_VALUES.match(text)
    return bool(gap and _JSON.match(text, gap.end()))


def json_values(text: str, **hooks: Callable[..., Any]) -> Iterator[tuple[int, Any]]:
    """Any run of values, which covers JSON Lines, one array, and objects printed over lines."""
    decoder = json.JSONDecoder(**hooks)  # type: ignore[arg-type]
    at, line = 0, 1
    while (gap := _BETWEEN_VALUES.match(text, at)) and gap.end() < len(text):
        line += gap[0].count("\n")
        try:
            value, at = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            # In JSON Lines the fault is on the object's own line, wherever it comes to light.
            following = _NEXT_OBJECT.search(text, gap.end()) if text[gap.end()] != "[" else None
            at = following.start() if following else len(text)
            place = min(error.lineno, line + text.count("\n", gap.end(), at))
            value = Invalid(f"Line {place} is not valid JSON: {error.msg}.")
        yield line, value
        line += text.count("\n", gap.end(), at)


def squeezed(title: str) -> str:
    return re.sub(r"[\W_]+", "", title.lower())
