"""A list's search box, as a filter. ``icontains`` minds accents, and on SQLite the case of É."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import cache

from django.db.models import Q

from memory.errors import TooLarge
from memory.text.tokens import fold, unaccented

MOST_CHARACTERS = 300
_APOSTROPHES = "'\u2019"
_ACCENTS = "[\u0300-\u036f]*"


def with_each_word(words: str, *fields: str, also: Callable[[str], Q] | None = None) -> Q:
    """Every word is in one of the fields. ``also`` is given a word's pattern, for ``__regex``."""
    if len(words) > MOST_CHARACTERS:
        raise TooLarge(f"Search for at most {MOST_CHARACTERS} characters.")
    found = Q()
    for word in unicodedata.normalize("NFC", words).split():
        pattern = "".join(map(_any_spelling, word))
        places = Q(*((f"{field}__regex", pattern) for field in fields), _connector=Q.OR)
        found &= places | also(pattern) if also else places
    return found


def _any_spelling(character: str) -> str:
    if character in _APOSTROPHES:
        return f"[{_APOSTROPHES}]"
    alike = _letters().get(unaccented(fold(character)))
    return (
        f"[{character}{alike}]{_ACCENTS}" if alike and character.isalpha() else re.escape(character)
    )


@cache
def _letters() -> dict[str, str]:
    """By their plain form. Scripts with cases or accents come before U+2000."""
    letters: dict[str, str] = defaultdict(str)
    for letter in filter(str.isalpha, map(chr, range(0x2000))):
        letters[unaccented(fold(letter))] += letter
    return dict(letters)
