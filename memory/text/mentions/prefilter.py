"""One RE2 pattern that passes over nearly all text without a mention, at the speed of reading it.

It matches wherever the letters of a spelling follow each other in any form that folds to them,
with only signs in between. So it may cry wolf, but misses nothing that the finder would find.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache

import re2

from memory.text.mentions.fold import folded

#: Whatever these stand for, they might be the letter.
_ANY_ESCAPE = r"(?:%[0-9a-f]{2})+|&(?:amp;)*#?[0-9a-z]+;|[\xf0-\xf4]...|\\+ud8..\\+ud..."
_SIGN = r"[^0-9a-z{}]|\\(?:[nrtbf]|u....)|%..|&(?:amp;)*#?[0-9a-z]+;"
_BOUNDARY = f"(?:^|{_SIGN.replace('{}', '')})"
# Only Cyrillic, Chinese and Korean letters start with the bytes that are left out.
_SIGNS = "(?:{})*".format(_SIGN.replace("{}", r"\xd0\xd1\xe5-\xe9\xeb\xec"))
_MOST_LETTERS = 32
_SHORT = 5


class Prefilter:
    def __init__(self, spellings: Collection[str], endings: Collection[str]) -> None:
        """Both are folded. A spelling starts a word, and an ending of a number need not."""
        patterns = [_BOUNDARY + _pattern(each) for each in spellings]
        patterns += map(_pattern, endings)
        patterns += _ligatures_in([*map(_letters, spellings), *endings])
        options = re2.Options()
        # Bytes, since a checkpoint need not be valid UTF-8.
        options.encoding, options.max_mem = re2.Options.Encoding.LATIN1, 256 << 20
        options.dot_nl, options.never_capture, options.log_errors = True, True, False
        pattern = "(?i:{})".format("|".join(patterns)) if patterns else r"[^\x00-\xff]"
        self._pattern = re2.compile(pattern.encode("ascii"), options)

    def may_match(self, data: bytes) -> bool:
        return self._pattern.search(data) is not None


def forget() -> None:
    """RE2 keeps the patterns that it has compiled."""
    re2.purge()


def _pattern(spelling: str) -> str:
    letters = _letters(spelling)
    # A number may follow a name, as in a file's.
    after = "(?:$|[^0-9a-z])" if letters.isdigit() else "(?:$|[^a-z])"
    ends_a_word = after if len(letters) < _SHORT and letters.isascii() else ""
    return _SIGNS.join(map(_letter, letters[:_MOST_LETTERS])) + ends_a_word


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _letter(letter: str) -> str:
    return f"(?:{_any_of([letter, letter.upper()[0], *_unfolded().get(letter, ())])}|{_ANY_ESCAPE})"


def _ligatures_in(spellings: Collection[str]) -> list[str]:
    """A character that stands for several letters is a match by itself."""

    def overlaps(letters: str, character: str) -> bool:
        if any(letters in each for each in spellings):
            return True
        is_one_word = (plain := folded(character)).isascii() and plain.isalpha()
        return not is_one_word and any(e[:1] in letters or e[-1:] in letters for e in spellings)

    several = ((k, found) for k, found in _unfolded().items() if len(k) > 1)
    characters = [each for letters, found in several for each in found if overlaps(letters, each)]
    return [_any_of(characters)] if characters else []


def _any_of(characters: Iterable[str]) -> str:
    """In UTF-8, and as JSON escapes it. Those that start alike share a class, to keep it small."""
    endings = defaultdict(set)
    for each in characters:
        *start, last = (rf"\x{byte:02x}" for byte in each.encode())
        endings["".join(start)].add(last)
        endings[rf"\\u{ord(each) >> 4:03x}"].add(f"{ord(each) & 15:x}")
    return "|".join(f"{start}[{''.join(sorted(last))}]" for start, last in endings.items())


@cache
def _unfolded() -> dict[str, list[str]]:
    """For some letters, the characters that fold to them. Those past U+FFFF count as escapes."""
    found = defaultdict(list)
    for each in map(chr, range(0x80, 0x10000)):
        is_plain = unicodedata.category(each) in ("Lo", "Cn", "Co", "Cs")
        if not is_plain or unicodedata.decomposition(each):
            letters = _letters(folded(each))
            if letters and letters != each:
                found[letters].append(each)
    return dict(found)
