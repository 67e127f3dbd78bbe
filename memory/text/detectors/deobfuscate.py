"""Text without the disguises that get a phrase past a pattern, and a way back to the original."""

import re
import unicodedata
from array import array
from functools import cached_property, lru_cache

import regex

from memory.text.detectors.hidden_characters import INVISIBLE

# Surrogates go too, since they cannot be encoded for matching.
_DROPPED = regex.compile(rf"[{INVISIBLE}\u0300-\u036f\u064b-\u065f\u0640\p{{Cs}}]", regex.V1)
_AS_ASCII = str.maketrans(
    "\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0456\u0458\u0455\u0501\u03bf\u03b9\u03b1\u03c1"
    "\u03bd\u0131\u0261\u2018\u2019\u201c\u201d\u2010\u2011\u2013",
    "aeopcyxijsdoiapvig''\"\"---",
)
_SPELLED_OUT = re.compile(r"(?<![a-z0-9'])[a-z](?:[ ._*-][a-z](?![a-z0-9'])){2,}+")
_LONGEST_FORM = 4


class Undisguised:
    """``text`` is in small letters, without accents, invisible characters, width variants and
    look-alikes, and with words that were s p e l l e d out joined up. It is for matching only."""

    def __init__(self, original: str) -> None:
        self._original = original
        self._folded = fold(original)
        self.text = _SPELLED_OUT.sub(lambda run: run[0][::2], self._folded)
        self._is_in_step = len(self.text) == len(original) and original.isascii()

    def in_original(self, start: int, end: int) -> tuple[int, int]:
        """The stretch of the original that ``text[start:end]``, which is not empty, came from."""
        if self._is_in_step:
            return start, end
        return self._sources[start], self._sources[end - 1] + 1

    @cached_property
    def _sources(self) -> "array[int]":
        folded = array("l", (at for at, char in enumerate(self._original) for _ in _form(char)))
        sources, position = array("l"), 0
        for run in _SPELLED_OUT.finditer(self._folded):
            sources += folded[position : run.start()] + folded[run.start() : run.end() : 2]
            position = run.end()
        return sources + folded[position:]


def fold(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text.lower()
    return "".join(map(_form, text))


def fold_pattern(pattern: str) -> str:
    """A pattern in ordinary spelling, made to match undisguised text. No classes of letters."""
    return re.sub(r"[^\x00-\x7f]", lambda char: f"(?:{re.escape(_form(char[0]))})", pattern)


@lru_cache(maxsize=16_384)
def _form(char: str) -> str:
    parts = unicodedata.normalize("NFKD", char).casefold()
    # One Arabic sign stands for 18 letters, which would multiply the cost of hostile text.
    return _DROPPED.sub("", parts).translate(_AS_ASCII)[:_LONGEST_FORM]
