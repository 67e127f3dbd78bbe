"""Finds letters of one alphabet that pass for those of another inside a word."""

from collections.abc import Iterator

import regex

from memory.text.spans import Span

_CYRILLIC = (
    "\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0456\u0458\u0455\u0501\u04bb\u051b\u051d\u04cf"
    "\u04af\u0410\u0412\u0415\u041a\u041c\u041d\u041e\u0420\u0421\u0422\u0425\u0423\u0406\u0408"
    "\u0405\u051a\u051c\u04c0"
)
_GREEK = (
    "\u03bf\u03b9\u03ba\u03bd\u03c1\u03c5\u03b1\u03f2\u03f3\u0391\u0392\u0395\u0396\u0397\u0399"
    "\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a5\u03a7"
)
_ARMENIAN = "\u0585\u0578\u057d\u0570\u0566\u0581\u0555\u054f\u054d"
_STYLED = r"\p{Cherokee}\uff21-\uff3a\uff41-\uff5a\U0001d400-\U0001d6a3"
_FOREIGN = rf"[[\p{{Cyrillic}}\p{{Greek}}\p{{Armenian}}{_STYLED}]&&\p{{L}}]"
_LATIN = rf"[\p{{Latin}}--[{_STYLED}]]"

_WORD = regex.compile(rf"(?:(?<!\\){_LATIN}|{_FOREIGN})[{_LATIN}{_FOREIGN}]*+", regex.V1)
_FOREIGN_RUN = regex.compile(rf"{_FOREIGN}+", regex.V1)
_LATIN_RUN = regex.compile(rf"{_LATIN}+", regex.V1)
_PASSES_FOR_LATIN = regex.compile(rf"[{_CYRILLIC}{_GREEK}{_ARMENIAN}{_STYLED}]+")
_PASSES_FOR_FOREIGN = regex.compile(r"[aceiopxyABCEHKMOPTX]{1,2}")
# Science puts these at either end of Latin symbols, as in the names of proteins.
_SYMBOLS = "\u03b1\u03ba\u03bd\u03c1"


def find(text: str) -> Iterator[Span]:
    if text.isascii() or not _FOREIGN_RUN.search(text):
        return
    for word in _WORD.finditer(text):
        foreign = list(_FOREIGN_RUN.finditer(text, *word.span()))
        latin = list(_LATIN_RUN.finditer(text, *word.span())) if foreign else []
        if not latin:
            continue
        odd = [run for run in foreign if _PASSES_FOR_LATIN.fullmatch(run[0])]
        if len(odd) < len(foreign) and _length(foreign) > max(2, _length(latin)):
            odd = [run for run in latin if _PASSES_FOR_FOREIGN.fullmatch(run[0])] or odd
        elif len(foreign) == 1 and foreign[0][0] in _SYMBOLS and _is_symbol(latin):
            continue
        yield from (Span(*run.span(), "look-alike") for run in odd)


def _length(runs: list[regex.Match[str]]) -> int:
    return sum(len(run[0]) for run in runs)


def _is_symbol(latin: list[regex.Match[str]]) -> bool:
    return _length(latin) <= 2 or all(run[0].isupper() for run in latin)
