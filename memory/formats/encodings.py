"""Bytes to text and back, exactly."""

import math
from typing import NamedTuple

from charset_normalizer import CharsetMatch, from_bytes

from memory.errors import Invalid

UTF_8 = "utf-8"
_WITH_BOM = "-bom"
#: The library's names and ours, the likeliest first. It takes the first two only with a mark.
_NAMES = {
    "utf_32": "utf-32",
    "utf_16": "utf-16",
    "utf_8": UTF_8,
    "cp1252": "windows-1252",
    "utf_16_le": "utf-16-le",
    "utf_16_be": "utf-16-be",
}
#: Nothing in the bytes proves one of these.
_ASSUMED = {"windows-1252": "Windows-1252", "utf-16-le": "UTF-16", "utf-16-be": "UTF-16"}
#: By the library's measure. Real text stays under it; Cyrillic or Chinese read wrongly does not.
_MOST_CHAOS = 1.2
_OTHER_FORMATS = {
    b"%PDF-": "a PDF file",
    b"{\\rtf": "an RTF file",
    b"PK\x03\x04": "a Word document or another ZIP archive",
    b"\xd0\xcf\x11\xe0": "a Word or other Office document",
    b"\x1f\x8b": "a gzip archive",
}
_FIX = "Save it as plain text in UTF-8."


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(data: bytes, where: str) -> Decoded:
    """Read text so that ``encode`` gives the same bytes back. ``where`` names it in messages."""
    matches = from_bytes(
        data, cp_isolation=[*_NAMES], threshold=math.inf, preemptive_behaviour=False
    )
    # Its own best() takes UTF-8 with box-drawing characters for Windows-1252.
    match = min(filter(_is_text, matches), key=_rank, default=None)
    if match is None:
        raise Invalid(f"{where} is binary or damaged, or is not Unicode or Windows-1252. {_FIX}")
    name = _NAMES[match.encoding]
    if name in ("utf-16", "utf-32"):
        name += "-le" if data.startswith(b"\xff") else "-be"
    return Decoded(str(match), name + _WITH_BOM * match.bom)


def _is_text(match: CharsetMatch) -> bool:
    is_certain = _NAMES[match.encoding] not in _ASSUMED
    return "\0" not in str(match) and (is_certain or match.chaos < _MOST_CHAOS)


def _rank(match: CharsetMatch) -> int:
    """Between the two orders of UTF-16, the library decides."""
    return min([*_NAMES].index(match.encoding), 4)


def encode(text: str, encoding: str) -> bytes:
    codec = encoding.removesuffix(_WITH_BOM)
    if codec not in (*_NAMES.values(), "utf-32-le", "utf-32-be"):
        raise Invalid(f"The encoding {encoding!r} is not supported. Use {UTF_8}.")
    try:
        return (text if codec == encoding else "\ufeff" + text).encode(codec)
    except UnicodeEncodeError as error:
        line = error.object.count("\n", 0, error.start) + 1
        raise Invalid(
            f"The character U+{ord(error.object[error.start]):04X} on line {line} cannot be "
            f"written in {encoding}. Remove it, or use UTF-8."
        ) from None


def assumption(encoding: str | None, where: str) -> str:
    """A warning, if this encoding was a guess."""
    if encoding not in _ASSUMED:
        return ""
    return (
        f"{where} is not UTF-8, and was assumed to be {_ASSUMED[encoding]}. If its letters look "
        "wrong, save it as UTF-8 and bring it in again."
    )


def other_format(data: bytes) -> str:
    """What the data is, if it is a document or archive that people mistake for text."""
    return next((name for magic, name in _OTHER_FORMATS.items() if data.startswith(magic)), "")


def refuse_other_formats(data: bytes, where: str) -> None:
    if other := other_format(data):
        raise Invalid(f"{where} is {other}, not plain text. {_FIX}")
