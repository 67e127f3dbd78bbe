"""Tells the invisible characters that copying leaves in a text from those that hide something.

Phones wrap numbers in direction controls, pages put soft hyphens in words and zero-width spaces
between them, and documents have line breaks of their own. None changes what a reader sees.
"""

from collections.abc import Sequence

import regex

from memory.text.spans import Span

#: As word processors, PDFs and old systems end a line or a page.
LINE_BREAKS = "\x0b\x0c\x85\u2028\u2029"

_SOFT_HYPHEN = "\xad"
_LONGEST_RUN = 3
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\u30fc]"
_LETTER = regex.compile(rf"[[\p{{L}}\p{{M}}]--{_UNSPACED}]", regex.V1)
_ZERO_WIDTH = frozenset("\u034f\u180e\u200b\u200c\u200d\u2060\u2061\u2062\u2063\ufe0e\ufe0f\ufeff")
# The mark, embedding and isolate for left to right, the isolate that finds its own direction, and
# the two that close them.
_LEFT_TO_RIGHT = frozenset("\u200e\u202a\u2066\u2068\u202c\u2069")
_LEFT_TO_RIGHT_OVERRIDE = "\u202d"
_RIGHT_TO_LEFT_MARKS = frozenset("\u200f\u061c")
# An iPhone's form of a phone number. Nothing in it runs the other way, so nothing is overridden.
_FORCED_IN_VAIN = regex.compile(
    r"\u202d[^\n\p{Bidi_Control}\p{Bidi_Class=R}\p{Bidi_Class=AL}]{0,200}(?:\u202c|\n|\Z)"
)
_WORD_BEFORE = regex.compile(r"(?<=\p{L}[^\p{L}\p{N}\n]{0,8})")
_WORD_AFTER = regex.compile(r"[^\p{L}\p{N}\n]{0,8}\p{L}")
_SHOWN = regex.compile(r"[\p{L}\p{N}]")
# A terminal's colours, but not 8, which conceals.
_COLOUR = regex.compile(r"\x1b\[(?!(?:[0-9]*;)*0*8[;m])[0-9;]{0,40}[mK]")
# E-mails pad their preview with one spaced group, again and again, which can spell nothing.
_PADDING = regex.compile(r"([\u034f\u200b-\u200d\ufeff\xad]{1,3}[ \xa0\u2007]{1,2})\1{3,}+")


def without_decoration(text: str) -> str:
    return _PADDING.sub(" ", _COLOUR.sub("", text))


def leftovers(text: str, runs: Sequence[Span]) -> list[Span]:
    """Those of the runs of invisible characters that are harmless."""
    harmless = [run for run in runs if _is_harmless(text, run.start, run.end)]
    # Many single ones could spell a message between them, a bit at a time.
    count = sum(char in _ZERO_WIDTH for run in harmless for char in text[run.start : run.end])
    return harmless if count <= 8 or count <= 8 + len(_SHOWN.findall(text)) // 4 else []


def _is_harmless(text: str, start: int, end: int) -> bool:
    places = [at for at in range(start, end) if text[at] not in LINE_BREAKS]
    if len(places) > _LONGEST_RUN:
        return False
    splits_a_word = (
        len(places) == end - start
        and start > 0
        and bool(_LETTER.match(text, start - 1) and _LETTER.match(text, end))
    )
    if splits_a_word:
        return text[start:end] == _SOFT_HYPHEN
    return all(_is_idle(text, at) for at in places)


def _is_idle(text: str, at: int) -> bool:
    char = text[at]
    if char == _LEFT_TO_RIGHT_OVERRIDE:
        return bool(_FORCED_IN_VAIN.match(text, at))
    if char in _RIGHT_TO_LEFT_MARKS:
        # Dates and prices carry them. Between two words, they can swap the words.
        return not (_WORD_BEFORE.match(text, at) and _WORD_AFTER.match(text, at))
    return char == _SOFT_HYPHEN or char in _ZERO_WIDTH or char in _LEFT_TO_RIGHT
