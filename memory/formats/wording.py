"""When two entries have the same words."""

import re

from memory.formats.entries import EntryData, Kind
from memory.text.tokens import fold

Wording = tuple[str, str | bytes]

_LIST_MARKER = re.compile(r"^[ \t]*+(?:[-*+]|\d{1,9}[.)])[ \t]", re.MULTILINE)
_FINAL_PUNCTUATION = ".,;:!?\u3002\u061f\u06d4\u0964"


def wording_of(kind: Kind, entry: EntryData) -> Wording:
    """The same for entries that differ only in case, spacing, list marker or final punctuation.

    A setting's value means nothing without its key, and is exact. A skill's file is known by its
    content under any name, unless it has none.
    """
    if kind is Kind.SETTING:
        return entry.path, entry.body
    text = "".join(_LIST_MARKER.sub("", fold(entry.body)).split())
    content = entry.blob or text.rstrip(_FINAL_PUNCTUATION) or text
    return ("", content) if content else (entry.path, "")
