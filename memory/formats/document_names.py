"""Document names made from file names."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence

from memory import limits

_EXTENSION = re.compile(r"(?<=[^/])\.(md|mdc|markdown|txt)$", re.I)


def name_for_file(path: str) -> str:
    return slug(_EXTENSION.sub("", path), "rulebook")


def slug(words: str, fallback: str) -> str:
    """Lower-case letters, digits and hyphens. A digest stands in for whatever does not fit."""
    letters = unicodedata.normalize("NFKD", words.casefold())
    letters = "".join(letter for letter in letters if not unicodedata.combining(letter))
    name = "-".join(re.findall("[a-z0-9]+", letters))
    lost_letters = any(letter.isalnum() and not letter.isascii() for letter in letters)
    if lost_letters or len(name) > limits.NAME_CHARACTERS:
        digest = hashlib.sha256(letters.encode(errors="replace")).hexdigest()[:6]
        return _suffixed(name or fallback, digest)
    return name or fallback


def distinct(names: Sequence[str]) -> list[str]:
    """Number the repeats, without taking a name that another one has by right."""
    taken = set(names)
    last_number: dict[str, int] = {}
    result = []
    for name in names:
        unique = name
        if name in last_number:
            while unique in taken:
                last_number[name] += 1
                unique = _suffixed(name, str(last_number[name]))
            taken.add(unique)
        last_number.setdefault(name, 1)
        result.append(unique)
    return result


def _suffixed(name: str, suffix: str) -> str:
    return f"{name[: limits.NAME_CHARACTERS - len(suffix) - 1].rstrip('-')}-{suffix}"
