"""The mentions of some identifiers in a text."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import regex

from memory.text.mentions import fold
from memory.text.mentions.fold import TOKEN, Token, folded, readings, tokens_in
from memory.text.mentions.phone_forms import digits_of, phone_forms, phones_in
from memory.text.mentions.prefilter import Prefilter
from memory.text.mentions.spellings import Spelling, is_name, spellings
from memory.text.spans import Span

_SOFT_GAP = regex.compile(r"[\s*_]*+|[-.+]|\\*+['`]{1,2}")
_COMMA = regex.compile(r"[*_]*+,[\s*_]*+|_++")
_FULL_STOP = regex.compile(r"\.[\s_]++")
_ADDRESS_GOES_ON = regex.compile(r"[-._+]\w")
_REST_OF_A_FILE_NAME = regex.compile(
    r"_|(?:-\w++)*+\.(?:pdf|docx?|xlsx?|pptx?|odt|rtf|csv|tsv|txt|md|jsonl?|xml|html?|ya?ml|log|eml"
    r"|msg|mbox|vcf|ics|png|jpe?g|gif|webp|heic|tiff?|mp[34]|wav|zip|gz|tar|bak)\b"
)
_NAME_BEFORE, _NAME_AFTER = regex.compile(r"(?r)\p{Lu}\p{Ll}+ \Z"), regex.compile(r" \p{Lu}\p{Ll}")
_ARABIC_PREFIXES = "\u0648\u0628\u0644\u0641\u0643"
_DIGITS = "0123456789"
#: All forms of a phone number end in the same few digits.
_ENDING = slice(-4, None)
_REVERSED = "\0"


class _Name(NamedTuple):
    label: str
    spelling: Spelling


class Mentions:
    """Looks for any number of identifiers in time that depends on the text alone."""

    def __init__(self, identifiers: Mapping[str, str], capitalised: Collection[str] = ()) -> None:
        """``identifiers`` has each label's text. ``capitalised`` labels match no lower case."""
        self._capitalised = capitalised
        self._names: dict[tuple[str, ...], list[_Name]] = defaultdict(list)
        self._phones: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._lengths: list[int] = []
        self._first_words: set[str] = set()
        self.add(identifiers)

    def add(self, identifiers: Mapping[str, str]) -> None:
        """Not once the prefilter has been made."""
        lengths = set(self._lengths)
        for label, identifier in identifiers.items():
            ways = spellings(identifier)
            for spelling in ways:
                if words := TOKEN.findall(spelling.text):
                    self._names[tuple(words)].append(_Name(label, spelling))
                    self._first_words.add(words[0])
                    lengths.add(len(words))
            if digits := digits_of(ways[0].text):
                self._phones[digits[_ENDING]].append((label, ways[0].text))
        self._lengths = sorted(lengths)

    @cached_property
    def prefilter(self) -> Prefilter:
        """For going through much text. It pays only for one person's identifiers."""
        numbers = (text for alike in self._phones.values() for _, text in alike)
        endings = {form[-7:] for number in numbers for form in phone_forms(number)}
        return Prefilter({"".join(words) for words in self._names}, endings)

    def are_in(self, text: str) -> bool:
        """Quick where the answer is mostly no."""
        return self.prefilter.may_match(text.encode()) and bool(self.find(text))

    def find(self, text: str) -> list[Span]:
        """Every mention, labelled. Two identifiers' mentions may overlap."""
        _, *unescaped = readings(text)
        spans = self._as_written(text)
        if escaped := [span for each in unescaped for span in self._as_written(each)]:
            spans += fold.before_unescaping(text, escaped)
        return sorted(set(spans))

    def _as_written(self, text: str) -> list[Span]:
        plain = folded(text)
        spans = [*self._named(plain), *self._dialled(plain)]
        if spans and not text.isascii():
            spans = fold.before_folding(text, spans)
        return [
            span._replace(label=span.label.removesuffix(_REVERSED))
            for span in spans
            if not (span.label.endswith(_REVERSED) and _is_in_a_list(text, span))
            and not (span.label in self._capitalised and text[span.start : span.end].islower())
        ]

    def _dialled(self, text: str) -> Iterator[Span]:
        for start, end, forms in phones_in(text) if self._phones else ():
            for label, number in self._phones.get(forms[0][_ENDING], ()):
                if not phone_forms(number).isdisjoint(forms):
                    yield Span(start, end, label)

    def _named(self, text: str) -> Iterator[Span]:
        tokens = tokens_in(text)
        for at, first in enumerate(tokens):
            for head in {first, without_prefix(first), _without_number(first)}:
                if head.word not in self._first_words:
                    continue
                for length in (n for n in self._lengths if at + n <= len(tokens)):
                    run = [head, *tokens[at + 1 : at + length]]
                    yield from self._spelt_by(run, text)
                    if (last := _without_number(run[-1])) != run[-1]:
                        yield from self._spelt_by([*run[:-1], last], text)

    def _spelt_by(self, run: list[Token], text: str) -> Iterator[Span]:
        for label, spelling in self._names.get(tuple(token.word for token in run), ()):
            gaps = TOKEN.split(spelling.text)
            if _fits(spelling, gaps, text, run):
                start, end = run[0].start - len(gaps[0]), run[-1].end + len(gaps[-1])
                yield Span(start, end, label + _REVERSED * spelling.is_reversed)


def without_prefix(token: Token) -> Token:
    """Arabic writes "and", "to" and the like onto the next word."""
    if len(token.word) > 1 and token.word[0] in _ARABIC_PREFIXES:
        return Token(token.word[1:], token.start + 1, token.end)
    return token


def _without_number(token: Token) -> Token:
    """As in cv_petit2024.pdf."""
    word = token.word.rstrip(_DIGITS) or token.word
    return token if word == token.word else Token(word, token.start, token.start + len(word))


def _fits(spelling: Spelling, gaps: list[str], text: str, run: list[Token]) -> bool:
    start, end, is_a_name = run[0].start, run[-1].end, is_name(spelling.text)
    if not (text.endswith(gaps[0], 0, start) and text.startswith(gaps[-1], end)):
        return False
    if "@" in gaps[1:] and _is_another_address(text, start, end):
        return False
    # cust-ann2 is someone else's id, and ann2 someone else's handle.
    is_cut = any(
        text.startswith(tuple(_DIGITS), each.end) for each in run[:-1] if each.word.isascii()
    )
    is_full_name = is_a_name and (" " in spelling.text or len(run[-1].word) > 8)
    if is_cut or (text[end : end + 1].isdigit() and run[-1].word.isascii() and not is_full_name):
        return False
    return all(
        _gap_fits(text[left.end : right.start], wanted, left.word, spelling)
        for (left, right), wanted in zip(pairwise(run), gaps[1:-1], strict=True)
    )


def _gap_fits(gap: str, wanted: str, word_before: str, spelling: Spelling) -> bool:
    if gap == wanted or ("," in wanted and _COMMA.fullmatch(gap)):
        return True
    if "," in wanted and spelling.is_reversed:
        return False
    # Between the parts of an id, a hyphen and an underscore are not the same.
    is_soft = wanted.strip(".,") in ("", " ") and wanted != "."
    if not (is_soft or wanted.isspace() or (wanted in ("-", "_", "'") and is_name(spelling.text))):
        return False
    is_abbreviated = len(word_before) == 1 or "." in wanted
    return bool(_SOFT_GAP.fullmatch(gap) or (is_abbreviated and _FULL_STOP.fullmatch(gap)))


def _is_another_address(text: str, start: int, end: int) -> bool:
    before = text[max(0, start - 2) : start][::-1]
    if _REST_OF_A_FILE_NAME.match(text, end):
        return before[:1] in (".", "+") and bool(_ADDRESS_GOES_ON.match(before))
    return any(map(_ADDRESS_GOES_ON.match, (before, text[end : end + 2])))


def _is_in_a_list(text: str, span: Span) -> bool:
    """In "Jim Lee, Ann Smith" there is no Ann Lee."""
    return bool(_NAME_BEFORE.match(text, 0, span.start) and _NAME_AFTER.match(text, span.end))
