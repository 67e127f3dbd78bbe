"""Words in any script, and the form in which repeats are compared."""

import re
import unicodedata
from itertools import pairwise

import regex

from memory.text import verbatim

#: A character class, for ``regex.V1``, of the scripts that put no spaces between words.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
#: A character class, for ``regex.V1``, of what the words of all other scripts are made of.
SPACED = rf"[[\p{{L}}\p{{N}}\p{{M}}_]--{UNSPACED}]"

_WORD = regex.compile(
    rf"([{UNSPACED}&&[\p{{L}}\p{{N}}\p{{M}}]]+)|([\p{{L}}\p{{N}}]{SPACED}*+(?:'{SPACED}+)?)",
    regex.V1,
)
_LETTER = regex.compile(r"\P{M}\p{M}*")
# Unicode normalisation sorts each run of marks in quadratic time, and no language stacks 30.
_PILED_MARKS = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+")
# Arabic and Hebrew vowel signs, the Arabic stretching stroke, joiners and soft hyphens.
_OPTIONAL_SIGNS = re.compile("[\u064b-\u065f\u0670\u0640\u05b0-\u05bd\u200c\u200d\u00ad]")
_SPELLINGS = str.maketrans("\u0622\u0623\u0625\u2019", "\u0627\u0627\u0627'")
# In other scripts a mark makes another letter, or is the vowel.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Hebrew}\p{Arabic}])\p{Mn}+")
#: Letters that Unicode does not take apart, as people type them without the key.
_PLAIN_LETTERS = str.maketrans(
    dict(zip("\u0111\u00f0\u0127\u0131\u0142\u00f8\u0167\u0259", "ddhilote", strict=True))
    | {"\u00e6": "ae", "\u0153": "oe", "\u00fe": "th"}
)

_SENTENCE_END = regex.compile(
    r"""(?<=[\w)\]"'`*\u201d\u2019\u00bb])[.!?\u061f\u06d4\u0964]++(?=\s|\Z)"""
    r"|[\u3002\uff01\uff1f]++"
)
_BLOCK_END = re.compile(r"[ \t\r]*+\n[ \t\r]*+(?:\n|[-*+#>]|\d{1,9}[.)]|```|~~~)|\s*+\Z")
_STAND_IN = "`"


def fold(text: str) -> str:
    """The text without differences of case, width or composition."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", _PILED_MARKS.sub(r"\1", text)).casefold()


def unaccented(folded: str) -> str:
    if folded.isascii():
        return folded
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", folded))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def words(text: str) -> list[str]:
    """Folded words. Scripts without spaces give overlapping pairs of letters instead."""
    found: list[str] = []
    for run, word in _WORD.findall(_OPTIONAL_SIGNS.sub("", fold(text)).translate(_SPELLINGS)):
        if word:
            found.append(word)
        else:
            found += [first + second for first, second in pairwise(_LETTER.findall(run))] or [run]
    return found


def normalise_prose(text: str) -> str:
    """The text without differences of case, spacing and sentence-final punctuation in its prose.

    Code spans, fenced code and URLs stay exact. Where one sentence ends and the next begins is
    kept, since "Do not. Delete it" is no repeat of "Do not delete it".
    """
    pieces: list[str] = []
    position = 0
    for span in verbatim.find(text):
        # The stand-ins tell the prose that something stands on either side of it.
        prose = (_STAND_IN if position else "") + text[position : span.start] + _STAND_IN
        pieces += _plain(prose)[bool(position) : -1], text[span.start : span.end]
        position = span.end
    pieces.append(_plain((_STAND_IN if position else "") + text[position:])[bool(position) :])
    return "".join(pieces).strip()


def _plain(prose: str) -> str:
    def full_stop(end: regex.Match[str]) -> str:
        return "" if _BLOCK_END.match(prose, end.end()) else ". "

    return re.sub(r"\s+", " ", _SENTENCE_END.sub(full_stop, prose)).lower()
