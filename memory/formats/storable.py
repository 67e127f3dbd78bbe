"""What any stored text must satisfy."""

import re

from memory import limits
from memory.errors import Invalid, TooLarge

UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def check_storable(text: str, what: str) -> None:
    if found := UNSTORABLE.search(text):
        cause = (
            "a NUL character" if found[0] == "\0" else "a lone surrogate (half of a Unicode pair)"
        )
        line = text.count("\n", 0, found.start()) + 1
        raise Invalid(f"{what} has {cause} on line {line}. Remove it.")


def check_length(characters: int, what: str) -> None:
    if characters > limits.TEXT_CHARACTERS:
        raise TooLarge(
            f"{what} has {characters:,} characters, and the limit is "
            f"{limits.TEXT_CHARACTERS:,}. Split it into several documents."
        )
