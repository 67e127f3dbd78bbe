"""Whether an identifier is one person's, or could as well be an ordinary word or number."""

import gzip
import re
from enum import IntEnum
from functools import cache
from importlib.resources import files

import regex

from memory.text.detectors import streets
from memory.text.mentions.fold import ALONE, TOKEN, folded

#: A shorter number may as well be a price or a year, and a rounder one an amount.
_FEWEST_DIGITS, _FEWEST_BEFORE_ZEROS = 6, 3
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{4}")
_WORD = regex.compile(r"\p{L}+(?:['\u2019]\p{L}+)?")
_UNSPACED = regex.compile(ALONE, regex.V1)


class Grade(IntEnum):
    #: "never", "50", "30 days".
    ORDINARY = 0
    #: Ordinary words with capitals, such as "Autumn Rivers". They name only where written so.
    CAPITALISED = 1
    DISTINCTIVE = 2


def grade(identifier: str) -> Grade:
    plain = folded(identifier).strip()
    words = TOKEN.findall(plain)
    if not words or _DATE.fullmatch(plain):
        return Grade.ORDINARY
    if "@" in plain and "." in plain:
        return Grade.DISTINCTIVE
    if (digits := "".join(words)).isdigit():
        is_long = len(digits) >= _FEWEST_DIGITS and len(digits.rstrip("0")) >= _FEWEST_BEFORE_ZEROS
        return Grade.DISTINCTIVE if is_long or plain.startswith("+") else Grade.ORDINARY
    if _UNSPACED.match(plain):
        return Grade.ORDINARY if len(words) < 2 or plain in _stop_words() else Grade.DISTINCTIVE
    if any(map(str.isdigit, plain)):
        return _with_a_number(identifier, words)
    written = _WORD.findall(identifier)
    words = [folded(each) for each in written]
    if len(words) < 2:
        return Grade.ORDINARY if len(plain) < 3 or _is_common(plain) else Grade.DISTINCTIVE
    if all(_is_a_name(word) for word in words) and not _english_stop_words().issuperset(words):
        return Grade.DISTINCTIVE
    if not all(map(_is_common, words)):
        return Grade.DISTINCTIVE
    return _by_capitals(written)


def names_someone(of: Grade, mention: str) -> bool:
    """Whether this mention of an identifier can be taken for the person, with nobody looking."""
    if of is Grade.CAPITALISED:
        return " " not in mention or all(word.istitle() for word in _WORD.findall(mention))
    return of is Grade.DISTINCTIVE


def may_be_a_foreign_word(mention: str) -> bool:
    """The word list is English, so one word with no capital, or two ideographs, prove little."""
    return mention.isalpha() and (len(mention) < 3 or mention.islower())


def _with_a_number(identifier: str, words: list[str]) -> Grade:
    """An id such as user_42 and a street address are someone's. "30 days" and "$50" are not."""
    letters = [each for each in words if not each.isdigit()]
    digits = sum(map(str.isdigit, identifier))
    if len("".join(words)) < 4:
        return Grade.ORDINARY
    is_an_id = " " not in identifier.strip() and not words[0].isdigit()
    if is_an_id or digits >= _FEWEST_DIGITS or not all(map(_is_common, letters)):
        return Grade.DISTINCTIVE
    if streets.find(identifier.title()):
        return Grade.DISTINCTIVE
    # No list holds every kind of street, but "18 Heron Wharf" is written as a name is.
    return _by_capitals(_WORD.findall(identifier))


def _by_capitals(written: list[str]) -> Grade:
    is_a_title = len(written) > 1 and all(each[0].isupper() for each in written)
    is_a_title &= not _english_stop_words().issuperset(map(folded, written))
    return Grade.CAPITALISED if is_a_title else Grade.ORDINARY


def _is_common(word: str) -> bool:
    return word in _word_list() or word in _stop_words()


def _is_a_name(word: str) -> bool:
    return word.title() in _word_list() or not (word in _word_list() or word in _stop_words())


@cache
def _word_list() -> frozenset[str]:
    """English words in lower case, and again with a capital where they are names too."""
    packed = files("memory.text.mentions").joinpath("english_words.txt.gz").read_bytes()
    return frozenset(gzip.decompress(packed).decode().split())


@cache
def _stop_words() -> frozenset[str]:
    """The commonest words of 58 languages."""
    import stopwordsiso  # reads them all when it is imported

    return frozenset(map(folded, stopwordsiso.stopwords(stopwordsiso.langs())))


@cache
def _english_stop_words() -> frozenset[str]:
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords("en"))
