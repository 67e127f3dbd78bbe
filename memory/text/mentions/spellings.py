"""The other ways in which people write a name."""

import re
import unicodedata
from typing import NamedTuple

from memory.text.mentions.fold import TOKEN, folded

_NO_NAME = re.compile(r"[0-9@]")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
_MIDDLE_INITIAL = re.compile(r"(?<=\w\w) \w\.?(?= \w)")
_INITIALS_DOT = re.compile(r"(?<=\b\w)\.(?= )")
_MOST_WORDS = 6
#: Shorter names, run together, are too often another name: Al Ison, Jo Hann.
_LETTERS_RUN_TOGETHER = 9


class Spelling(NamedTuple):
    text: str
    #: As in "Roux, René".
    is_reversed: bool = False


def is_name(identifier: str) -> bool:
    """As against an e-mail or street address, a number or an id. It takes folded text."""
    return not _NO_NAME.search(identifier)


def name_parts(identifier: str, shortest: int = 3) -> list[str]:
    """People are also called by a first name or a surname alone."""
    words = identifier.replace(",", " ").split() if is_name(folded(identifier)) else []
    return [word for word in words if len(word) >= shortest and not word.islower()]


def spellings(identifier: str) -> list[Spelling]:
    """Folded, with its own first."""
    own = folded(identifier).strip()
    forms = [own]
    if not identifier.isascii():
        forms.append(folded(unicodedata.normalize("NFC", identifier).lower().translate(_UMLAUTS)))
        forms.append(folded(unicodedata.normalize("NFD", identifier)))
    if not is_name(own) or len(own.split()) > _MOST_WORDS:
        return [Spelling(each.strip()) for each in dict.fromkeys(forms)]
    if own.count(",") == 1:
        last, first = own.split(",")
        forms.append(f"{first.strip()} {last}")
    forms += [_MIDDLE_INITIAL.sub("", each) for each in forms]
    forms += [_INITIALS_DOT.sub("", each).replace("'", "") for each in forms]
    forms = [each.strip() for each in dict.fromkeys(forms)]
    full = [each.split() for each in forms if " " in each and "," not in each]
    joined = ("".join(TOKEN.findall("".join(parts))) for parts in full)
    forms += [each for each in joined if len(each) >= _LETTERS_RUN_TOGETHER]
    turned = (f"{' '.join(p[at:])}, {' '.join(p[:at])}" for p in full for at in range(1, len(p)))
    return [*map(Spelling, dict.fromkeys(forms)), *(Spelling(each, True) for each in turned)]
