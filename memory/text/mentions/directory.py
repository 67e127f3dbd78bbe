"""The mentions of very many identifiers, of which a text holds few."""

import re
from collections import defaultdict
from collections.abc import Iterable

from memory.text.mentions.finder import Mentions
from memory.text.mentions.fold import folded, readings
from memory.text.spans import Span

_SIGNS = re.compile(r"[^0-9a-z]+")
_DIGIT = re.compile(r"[0-9]")
_UP_TO_THE_LAST_DIGIT = re.compile(r".*(..[0-9])")
_IN_ONE_WORD = re.compile(r"[a-z]{3}")


class Directory:
    """It works out an identifier's spellings only once some text holds a piece of it."""

    def __init__(self, identifiers: Iterable[str]) -> None:
        self._waiting: dict[str, list[str]] = defaultdict(list)
        for each in identifiers:
            self._waiting[_piece_of(each)].append(each)
        self._mentions = Mentions({each: each for each in self._waiting.pop("", ())})

    def find(self, text: str) -> list[Span]:
        """Each is labelled with its identifier."""
        letters = " ".join(_SIGNS.sub("", folded(each)) for each in readings(text))
        pieces = {letters[at : at + 3] for at in range(len(letters))}
        if due := [each for piece in pieces for each in self._waiting.pop(piece, ())]:
            self._mentions.add({each: each for each in due})
        return self._mentions.find(text)


def _piece_of(identifier: str) -> str:
    """Three characters that all its spellings have. Empty where that is not quickly told."""
    if not identifier.isascii():
        return ""
    # This runs for every identifier in a workspace, so the commonest kinds skip the slow pattern.
    if len(ending := identifier[-3:]) == 3 and ending.isdigit():
        return ending
    plain = identifier.lower()
    if _DIGIT.search(plain) and (number := _UP_TO_THE_LAST_DIGIT.match(_SIGNS.sub("", plain))):
        return number[1]
    return word[0] if (word := _IN_ONE_WORD.search(plain)) else ""
