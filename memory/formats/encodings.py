"""Bytes to text and back, exactly, or a refusal that names the cause."""

import codecs
import re
from typing import NamedTuple

from memory.errors import Invalid

UTF_8 = "utf-8"
_WINDOWS_1252 = "windows-1252"
_WITH_BOM = "-bom"
# UTF-32 comes first, as its little-endian mark begins with UTF-16's.
_BOMS = {
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
    UTF_8: codecs.BOM_UTF8,
}
_OTHER_FORMATS = {
    b"%PDF-": "a PDF file",
    b"{\\rtf": "an RTF file",
    b"PK\x03\x04": "a Word document or another ZIP archive",
    b"\xd0\xcf\x11\xe0": "a Word or other Office document",
    b"\x1f\x8b": "a gzip archive",
}
_FIX = "Save it as plain text in UTF-8."

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_ISO_2022_SHIFT = re.compile(rb"\x1b\$(?:[@B]|\)C)")
_BAD_BYTE = re.compile("[\udc80-\udcff]")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
# Accented letters, punctuation and emoji in UTF-8. Real Windows-1252 text has no such pairs.
_COMMON_UTF_8 = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\x9e]|\xf0\x9f")
_PUNCTUATION = "\u2018\u2019\u201c\u201d\u201e\u2013\u2014\u2026\u2022\xa0\xad«»·¡¿®™©°"
_NEVER_INSIDE_A_WORD = "¹³¼¾¿¡±¶£¥¤¦¨¯\xb8ƒ†‡\u02c6\u02dc\u2030\u201a"
_SUSPICIOUS_SHARE = 0.2


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(data: bytes, where: str) -> Decoded:
    """Read text so that ``encode`` gives the same bytes back. ``where`` names it in messages."""
    if other := other_format(data):
        raise Invalid(f"{where} is {other}, not plain text. {_FIX}")
    decoded = _with_bom(data, where) or _bare_utf_16(data)
    if "\0" in decoded.text if decoded else b"\0" in data:
        raise Invalid(f"{where} has NUL bytes: it is binary, or UTF-16 that is damaged. {_FIX}")
    if decoded:
        return decoded
    if data.isascii() and _ISO_2022_SHIFT.search(data):
        raise Invalid(f"{where} is in the legacy encoding ISO-2022. {_FIX}")
    try:
        return Decoded(data.decode(UTF_8), UTF_8)
    except UnicodeDecodeError as error:
        return _legacy(data, where, error.start)


def encode(text: str, encoding: str) -> bytes:
    codec = encoding.removesuffix(_WITH_BOM)
    if codec not in _BOMS and encoding != _WINDOWS_1252:
        raise Invalid(f"The encoding {encoding!r} is not supported. Use {UTF_8}.")
    try:
        return (b"" if codec == encoding else _BOMS[codec]) + text.encode(codec)
    except UnicodeEncodeError as error:
        line = text.count("\n", 0, error.start) + 1
        raise Invalid(
            f"The character U+{ord(text[error.start]):04X} on line {line} cannot be written in "
            f"{encoding}. Remove it, or use UTF-8."
        ) from None


def other_format(data: bytes) -> str:
    """What the data is, if it is a document or archive that people mistake for text."""
    return next((name for magic, name in _OTHER_FORMATS.items() if data.startswith(magic)), "")


def _with_bom(data: bytes, where: str) -> Decoded | None:
    for codec, bom in _BOMS.items():
        if data.startswith(bom):
            try:
                return Decoded(data[len(bom) :].decode(codec), codec + _WITH_BOM)
            except UnicodeDecodeError as error:
                raise Invalid(
                    f"{where} is marked as {codec.upper()}, but is damaged or changes encoding "
                    f"at byte {len(bom) + error.start + 1}. {_FIX}"
                ) from None
    return None


def _bare_utf_16(data: bytes) -> Decoded | None:
    """Without a mark, UTF-16 shows by the zero byte on one side of each ASCII character."""
    if b"\0" not in data:
        return None
    even, odd = data[::2].count(0), data[1::2].count(0)
    if max(even, odd) < max(2, len(data) / 6) or min(even, odd) > max(even, odd) / 10:
        return None
    codec = "utf-16-le" if odd > even else "utf-16-be"
    try:
        text = data.decode(codec)
    except UnicodeDecodeError:
        return None
    return None if _CONTROL.search(text) else Decoded(text, codec)


def _legacy(data: bytes, where: str, first_bad_byte: int) -> Decoded:
    line = data.count(b"\n", 0, first_bad_byte) + 1
    as_utf_8 = data.decode(UTF_8, "surrogateescape")
    if _CONTROL.search(as_utf_8):
        raise Invalid(f"{where} is binary data, not text. {_FIX}")
    bad = len(_BAD_BYTE.findall(as_utf_8))
    good = sum(map(len, _NOT_ASCII.findall(as_utf_8))) - bad
    text = data.decode(_WINDOWS_1252, "replace")
    western = "\ufffd" not in text and _reads_as_western(text)
    traces = len(_COMMON_UTF_8.findall(data))
    if good >= bad or (traces and (western or bad <= 3 * traces)):
        raise Invalid(
            f"{where} is UTF-8 with damaged bytes or parts in another encoding, first on line "
            f"{line}. Retype the characters there, and save it as UTF-8."
        )
    if not western:
        raise Invalid(
            f"{where} is in a legacy encoding that cannot be told for certain, such as Shift-JIS, "
            f"GBK or Windows-1251 (see line {line}). {_FIX}"
        )
    return Decoded(text, _WINDOWS_1252)


def _reads_as_western(text: str) -> bool:
    """Almost any bytes decode as Windows-1252, so look at the shapes of the words.

    Western text has single accents among plain letters. Other scripts come out as whole words
    of accents and symbols, and other Latin code pages as symbols in the middle of words.
    """
    total = suspicious = 0
    for run in _NOT_ASCII.finditer(text):
        left, right = text[run.start() - 1 : run.start()], text[run.end() : run.end() + 1]
        core = run[0].strip(_PUNCTUATION)
        if len(core) > 1:
            odd = len(core) > 3 or not core.isalpha() or not (left.isalpha() or right.isalpha())
        else:
            inside_word = left.isalpha() and right.isalpha()
            odd = (inside_word and run[0] in _NEVER_INSIDE_A_WORD) or (
                left.islower() and run[0].isupper()
            )
        total += bool(core) or odd
        suspicious += odd
    return suspicious <= total * _SUSPICIOUS_SHARE
