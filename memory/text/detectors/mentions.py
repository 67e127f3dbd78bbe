"""Finding where a text mentions someone, whatever its case, accents' encoding or phone spacing."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

import phonenumbers
import regex

from memory.text.spans import Span
from memory.text.tokens import UNSPACED, fold

# Korean has spaces, but writes its particles onto a name.
_ALONE = rf"[{UNSPACED}\p{{Hangul}}]"
_TOKEN = regex.compile(rf"{_ALONE}\p{{M}}*+|[[\p{{L}}\p{{N}}\p{{M}}]--{_ALONE}]++", regex.V1)
_CLUSTER = regex.compile(r"\X")
_ESCAPE = regex.compile(
    r"\\[nrt]|\\u\p{AHex}{4}|%[0-7]\p{AHex}|%[c-fC-F]\p{AHex}(?:%[89abAB]\p{AHex}){1,3}"
)
_CHARACTER = regex.compile(rf"{_ESCAPE.pattern}|.", regex.S)
# Arabic is written with or without its vowel signs, and with or without the hamza on an alef.
_UNSEEN = regex.compile(r"\p{Cf}|[\u0640\u064b-\u0652]|(?<=i)\u0307")
_LOOKS = str.maketrans(
    "\u2019\u2010\u2011\u2012\u2013\u0131\u0622\u0623\u0625", "'----i" + "\u0627" * 3
)
_SOFT_GAP = regex.compile(r"[\s*_]*+|[-.+]")
_ADDRESS_GOES_ON = regex.compile(r"[-._+]\w")
_ARABIC_PREFIXES = "\u0648\u0628\u0644\u0641\u0643"

_PHONE = regex.compile(r"\+?[\d\s().\-/]{7,30}")
_DIGIT_RUN = regex.compile(r"(?<![\d\p{Latin}])\d++(?:[\s().\-/]{1,3}+\d++)*+")
_DIGITS = regex.compile(r"\d+")
_PHONE_DIGITS = range(7, 19)


class Token(NamedTuple):
    word: str
    start: int
    end: int


class _Name(NamedTuple):
    label: str
    #: What stands before, between and after its words.
    gaps: list[str]


class Mentions:
    """Looks for any number of identifiers in time that depends on the text alone."""

    def __init__(self, identifiers: Mapping[str, str]) -> None:
        """``identifiers`` has, for each label, its text."""
        self._names: dict[tuple[str, ...], list[_Name]] = {}
        self._phones: dict[str, str] = {}
        for label, identifier in identifiers.items():
            text = folded(identifier).strip()
            if words := _TOKEN.findall(text):
                self._names.setdefault(tuple(words), []).append(_Name(label, _TOKEN.split(text)))
            self._phones |= dict.fromkeys(phone_forms(text), label)
        self._lengths = sorted({len(words) for words in self._names})
        self._first_words = {words[0] for words in self._names}
        self._first_words |= {
            prefix + word
            for word in self._first_words
            if "\u0621" <= word[0] <= "\u064a"
            for prefix in _ARABIC_PREFIXES
        }

    def find(self, text: str) -> list[Span]:
        """Every mention, labelled. Two identifiers' mentions may overlap."""
        _, *unescaped = readings(text)
        spans = self._as_written(text)
        if escaped := [span for each in unescaped for span in self._as_written(each)]:
            _, origins = _converted(text, _CHARACTER, _unescaped)
            return sorted({*spans, *_traced_back(escaped, origins)})
        return spans

    def _as_written(self, text: str) -> list[Span]:
        spans = list(self._in_folded(folded(text)))
        if not spans or text.isascii():
            return spans
        plain, origins = _converted(text, _CLUSTER, lambda cluster: folded(cluster[0]))
        return _traced_back(self._in_folded(plain), origins)

    def _in_folded(self, text: str) -> Iterator[Span]:
        if not self._first_words.isdisjoint(_TOKEN.findall(text)):
            yield from self._named(text)
        if self._phones:
            for start, end, forms in phones_in(text):
                if label := next(filter(None, map(self._phones.get, forms)), None):
                    yield Span(start, end, label)

    def _named(self, text: str) -> Iterator[Span]:
        tokens = tokens_in(text)
        for at, first in enumerate(tokens):
            if first.word not in self._first_words:
                continue
            for head in {first, without_prefix(first)}:
                for length in self._lengths:
                    run = [head, *tokens[at + 1 : at + length]]
                    for name in self._names.get(tuple(token.word for token in run), ()):
                        if len(run) == length and _fits(name, text, run):
                            start, end = head.start - len(name.gaps[0]), run[-1].end
                            yield Span(start, end + len(name.gaps[-1]), name.label)


def readings(text: str) -> list[str]:
    """The text and, if it has the escapes of JSON or of an address, what those stand for."""
    plain = _ESCAPE.sub(_unescaped, text) if "\\" in text or "%" in text else text
    return [text] if plain == text else [text, plain]


def folded(text: str) -> str:
    return text.lower() if text.isascii() else _UNSEEN.sub("", fold(text)).translate(_LOOKS)


def tokens_in(text: str) -> list[Token]:
    return [Token(match[0], *match.span()) for match in _TOKEN.finditer(text)]


def without_prefix(token: Token) -> Token:
    """Arabic writes "and", "to" and the like onto the next word."""
    if len(token.word) > 1 and token.word[0] in _ARABIC_PREFIXES:
        return Token(token.word[1:], token.start + 1, token.end)
    return token


def phone_forms(identifier: str) -> set[str]:
    """The digits of each way in which this number is written, if it is a phone number."""
    if not _PHONE.fullmatch(identifier.removeprefix("(")):
        return set()
    digits = _ascii_digits(identifier)
    forms = {digits}
    if identifier.lstrip("(").startswith(("+", "00")):
        with suppress(phonenumbers.NumberParseException):
            number = phonenumbers.parse(f"+{digits.removeprefix('00')}")
            country, national = str(number.country_code), str(number.national_number)
            at_home = (national, f"0{national}")
            forms |= {lead + rest for lead in ("", country, f"00{country}") for rest in at_home}
    else:
        forms.add(f"+{digits.lstrip('0')}")
    return {form for form in forms if len(form.lstrip("+")) in _PHONE_DIGITS}


def phones_in(text: str) -> Iterator[tuple[int, int, list[str]]]:
    """Each stretch of digit groups that could be a phone number, and the forms it could be."""
    for run in _DIGIT_RUN.finditer(text):
        if len(run[0]) < _PHONE_DIGITS.start:
            continue
        groups = list(_DIGITS.finditer(text, *run.span()))
        for at, first in enumerate(groups):
            start = first.start() - (at == 0 and text.endswith(("+", "("), 0, first.start()))
            digits = ""
            for last in groups[at : at + _PHONE_DIGITS.stop]:
                digits += _ascii_digits(last[0][: _PHONE_DIGITS.stop])
                if len(digits) in _PHONE_DIGITS:
                    # A number known only as it is dialled at home may follow any country's code.
                    abroad = [f"+{digits[n:]}" for n in (1, 2, 3)] if text[start] == "+" else []
                    yield start, last.end(), [digits, *abroad]


def _ascii_digits(text: str) -> str:
    digits = "".join(_DIGITS.findall(text))
    return digits if digits.isascii() else "".join(str(int(digit)) for digit in digits)


def _fits(name: _Name, text: str, run: list[Token]) -> bool:
    start, end = run[0].start, run[-1].end
    if not (text.endswith(name.gaps[0], 0, start) and text.startswith(name.gaps[-1], end)):
        return False
    around = (text[max(0, start - 2) : start][::-1], text[end : end + 2])
    if "@" in name.gaps[1:] and any(map(_ADDRESS_GOES_ON.match, around)):
        return False
    gaps = (text[left.end : right.start] for left, right in pairwise(run))
    return all(
        gap == wanted or (not wanted.strip() and _SOFT_GAP.fullmatch(gap))
        for gap, wanted in zip(gaps, name.gaps[1:-1], strict=True)
    )


def _unescaped(match: regex.Match[str]) -> str:
    if len(written := match[0]) == 1:
        return written
    if written.startswith("%"):
        return unquote(written)
    # Half of a surrogate pair cannot be encoded.
    return str(json.loads(f'"{written}"').encode(errors="replace").decode())


def _converted(
    text: str, unit: regex.Pattern[str], convert: Callable[[regex.Match[str]], str]
) -> tuple[str, list[tuple[int, int]]]:
    """The converted text and, for each of its characters, the span that it came from."""
    pieces: list[str] = []
    origins: list[tuple[int, int]] = []
    for match in unit.finditer(text):
        pieces.append(convert(match))
        origins += [match.span()] * len(pieces[-1])
    return "".join(pieces), origins


def _traced_back(spans: Iterable[Span], origins: list[tuple[int, int]]) -> list[Span]:
    return [Span(origins[start][0], origins[end - 1][1], label) for start, end, label in spans]
