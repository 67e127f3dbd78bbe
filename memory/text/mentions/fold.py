"""Text without the differences that do not make it another name, and the way back to it."""

import html
import json
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

import regex

from memory.text.spans import Span
from memory.text.tokens import UNSPACED

# Korean has spaces, but writes its particles onto a name.
ALONE = rf"[{UNSPACED}\p{{Hangul}}]"
TOKEN = regex.compile(rf"{ALONE}\p{{M}}*+|[[\p{{L}}\p{{N}}\p{{M}}]--{ALONE}]++", regex.V1)
_ESCAPE = regex.compile(
    r"\\[nrt]|\\u\p{AHex}{4}|%[0-7]\p{AHex}|%[c-fC-F]\p{AHex}(?:%[89abAB]\p{AHex}){1,3}"
    r"|&(?:amp;){0,2}(?:#[0-9]{1,7}|#[xX]\p{AHex}{1,6}|[A-Za-z][A-Za-z0-9]{1,9});"
)
_CHARACTER = regex.compile(rf"{_ESCAPE.pattern}|.", regex.S)
#: Accents, and the signs that Arabic and Hebrew are written with or without.
_UNSEEN = regex.compile(r"[\p{Cf}\u0300-\u036f\u05b0-\u05bd\u0640\u064b-\u0655\ufe00-\ufe0f]")
_APOSTROPHES = str.maketrans(dict.fromkeys("\u2019\u2018\u02bc\u02bb\u00b4\u2032", "'"))
_PLAIN_LETTERS = str.maketrans("\u2010\u2012\u2013\u0131øłđðħ", "---iolddh") | str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th"}
)
_MOST_CACHED = 0x20000


class Token(NamedTuple):
    word: str
    start: int
    end: int


class _Folds(dict[int, str]):
    """Each character folds by itself, whatever stands beside it. The prefilter relies on that."""

    def __missing__(self, code: int) -> str:
        plain = chr(code).translate(_APOSTROPHES)
        if plain.isdecimal():
            plain = str(int(plain))
        elif not "\uac00" <= plain <= "\ud7a3":  # a syllable's letters could begin a longer one
            plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", plain).casefold())
            plain = _UNSEEN.sub("", plain).translate(_PLAIN_LETTERS)
        if code < _MOST_CACHED:
            self[code] = plain
        return plain


_FOLDS = _Folds()


def folded(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_FOLDS)


def readings(text: str) -> list[str]:
    """The text and, if it has the escapes of JSON, HTML or an address, what those stand for."""
    plain = _ESCAPE.sub(_unescaped, text) if "\\" in text or "%" in text or "&" in text else text
    return [text] if plain == text else [text, plain]


def tokens_in(text: str) -> list[Token]:
    return [Token(match[0], *match.span()) for match in TOKEN.finditer(text)]


def before_folding(text: str, spans: Iterable[Span]) -> list[Span]:
    """Where these spans of the folded text lie in the text. Accents go with their letter."""
    origins: list[list[int]] = []
    for at, character in enumerate(text):
        if plain := _FOLDS[ord(character)]:
            origins += [[at, at + 1]] * len(plain)
        elif origins and unicodedata.combining(character):
            origins[-1][1] = at + 1
    return [Span(origins[start][0], origins[end - 1][1], label) for start, end, label in spans]


def before_unescaping(text: str, spans: Iterable[Span]) -> list[Span]:
    origins = [each.span() for each in _CHARACTER.finditer(text) for _ in _unescaped(each)]
    return [Span(origins[start][0], origins[end - 1][1], label) for start, end, label in spans]


def _unescaped(match: regex.Match[str]) -> str:
    if len(written := match[0]) == 1:
        return written
    if written.startswith("%"):
        return unquote(written)
    if written.startswith("&"):
        return html.unescape("&" + written[1:].replace("amp;", "", written.count(";") - 1))
    # Half of a surrogate pair cannot be encoded.
    return str(json.loads(f'"{written}"').encode(errors="replace").decode())
