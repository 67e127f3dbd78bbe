"""Finds characters that make a person and a model read different texts."""

import unicodedata
from collections.abc import Iterator

import regex

from memory.text.detectors import credentials, look_alikes, pasted
from memory.text.spans import Span

#: A character class, for ``regex.V1``, of what takes no room on the screen.
INVISIBLE = r"[[\p{Default_Ignorable_Code_Point}\p{Cc}\u2028\u2029\ufff9-\ufffb]--[\t\n\r]]"

_RUN = regex.compile(rf"(?!\A\ufeff){INVISIBLE}+", regex.V1)
_LABELS = {
    "tag-characters": regex.compile(r"[\U000e0000-\U000e007f]"),
    "direction-control": regex.compile(r"\p{Bidi_Control}"),
    "variation-selector": regex.compile(r"\p{Variation_Selector}"),
    "control-character": regex.compile(r"[\p{Cc}\u2028\u2029]"),
}

_JOINING_SCRIPTS = "Arab Syrc Nkoo Mong Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Mymr Khmr"
_JOINING = "[[" + "".join(rf"\p{{{name}}}" for name in _JOINING_SCRIPTS.split()) + r"]\u0640]"
_UNSPACED = r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
# Only flags that exist: any other letters in a flag would be a hidden message.
_FLAGS = "|".join(
    "".join(chr(0xE0000 + ord(letter)) for letter in f"{region}\x7f")
    for region in ("gbeng", "gbsct", "gbwls", "gbnir", "usca", "ustx", "caqc")
)
_SPELLING = regex.compile(
    r"(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}])"
    r"(?:\ufe0f?\u200d(?=\p{Extended_Pictographic})|[\ufe0e\ufe0f])"
    r"|(?<=[0-9#*])\ufe0f(?=\u20e3)"
    r"|(?<=[\p{So}\p{Sm}--\p{ASCII}])[\ufe00\ufe0e\ufe0f]"
    rf"|(?<=\U0001f3f4)(?:{_FLAGS})"
    rf"|(?<={_JOINING}\p{{M}}{{0,3}})[\u200c\u200d]{{1,2}}|[\u200c\u200d](?={_JOINING})"
    rf"|(?<={_UNSPACED})\u200b|\u200b(?={_UNSPACED})"
    r"|(?<=\p{Han})[\ufe00-\ufe02\U000e0100-\U000e011f]"
    r"|(?<=\p{Mongolian})[\u180b-\u180f]{1,2}",
    regex.V1,
)
# Marks, and isolates or embeddings that close on their line. Overrides are never ordinary.
_INSIDE = r"[^\n\p{Bidi_Control}]{1,200}"
_ORDINARY_DIRECTION = regex.compile(
    r"[\u200e\u200f\u061c]{1,2}"
    rf"|[\u2066-\u2068](?={_INSIDE}\u2069)|(?<=[\u2066-\u2068]{_INSIDE})\u2069"
    rf"|[\u202a\u202b](?={_INSIDE}\u202c)|(?<=[\u202a\u202b]{_INSIDE})\u202c"
)
_RIGHT_TO_LEFT = regex.compile(r"[[\p{Bidi_Class=R}\p{Bidi_Class=AL}]&&\p{L}]", regex.V1)
_NEARBY = 80
_CONTROL_NAMES = {
    "\x00": "NULL",
    "\x07": "BELL",
    "\x08": "BACKSPACE",
    "\t": "TAB",
    "\n": "LINE FEED",
    "\x0b": "VERTICAL TAB",
    "\x0c": "FORM FEED",
    "\r": "CARRIAGE RETURN",
    "\x1b": "ESCAPE",
    "\x7f": "DELETE",
    "\x85": "NEXT LINE",
}


def find_all(text: str) -> list[Span]:
    """Runs of invisible characters that no script or emoji needs, and look-alike letters."""
    return sorted([*_invisible(text), *look_alikes.find(text)])


def find(text: str) -> list[Span]:
    """Those that quarantine a record: all but the harmless ones that pasting leaves behind."""
    runs = list(_invisible(text))
    # A credential that one of them splits has not been masked.
    if (harmless := pasted.leftovers(text, runs)) and not credentials.find(_RUN.sub("", text)):
        runs = list({*runs} - {*harmless})
    return sorted([*runs, *look_alikes.find(text)])


def describe(char: str) -> str:
    """For example ``U+200B ZERO WIDTH SPACE``."""
    unnamed = "CONTROL CHARACTER" if unicodedata.category(char) == "Cc" else "UNNAMED CHARACTER"
    return f"U+{ord(char):04X} {unicodedata.name(char, _CONTROL_NAMES.get(char, unnamed))}"


def _invisible(text: str) -> Iterator[Span]:
    for run in _RUN.finditer(text):
        if not _is_needed(text, *run.span()):
            labels = (label for label, kind in _LABELS.items() if kind.search(run[0]))
            yield Span(*run.span(), next(labels, "zero-width"))


def _is_needed(text: str, start: int, end: int) -> bool:
    if spelling := _SPELLING.match(text, start):
        start = spelling.end()
    if start == end:
        return True
    direction = _ORDINARY_DIRECTION.match(text, start)
    return bool(
        direction
        and direction.end() == end
        and _RIGHT_TO_LEFT.search(text, max(0, start - _NEARBY), end + _NEARBY)
    )
