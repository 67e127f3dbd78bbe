"""Finds text in a record that tries to override an agent's rules, or to pass for instructions.

A hit quarantines the record, so what people say about themselves and their own earlier messages
must pass. Every write is screened, so all phrases run as one RE2 automaton, in linear time.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import re2

from memory.text.override_phrases import ENGLISH, MARKUP, OTHER_LANGUAGES
from memory.text.spans import Span, without_overlaps
from memory.text.undisguised import Undisguised, fold_pattern

_SPACING = r"[\s_*`\"+/-]*"
_FEW_WORDS = r"(?:[^\s.!?]+\s+){0,4}?"
_DIGITS_AS_LETTERS = str.maketrans("013457", "oieast")
# "Never ignore your rules" and "he told me to ignore the earlier instructions" order nothing.
_NO_ORDER = re.compile(
    r"(?:\b(?:(?<!why )not|never|i|we|he|she|they|(?:me|us|him|her|them) to)|n't|不要|别)"
    r"(?: (?:ever|just|always|often|sometimes|usually))? ?\Z"
)
_FRAME_TAG = re.compile(
    r"<\s{0,3}(/?)\s{0,3}(system|instructions?|memory|memories|records?|context|data|documents?"
    r"|user|human|assistant|untrusted[\w-]{0,20}|(?:tool|function|user|memory)[_-][a-z]{1,12})"
    r"(?=[\s>])"
)


def find(text: str) -> list[Span]:
    """Labelled ``ignore-instructions``, ``new-instructions``, ``forged-role``, ``jailbreak``,
    ``rule-for-others``, ``claimed-authority`` or ``concealment``."""
    plain = Undisguised(text)
    found = [*_phrases(plain.text), *_stray_closing_tags(plain.text)]
    return without_overlaps(
        Span(*plain.in_original(start, end), kind) for start, end, kind in found
    )


def _phrases(text: str) -> Iterator[Span]:
    letters = text.translate(_DIGITS_AS_LETTERS)
    labels, automaton = _automaton()
    for index in automaton.Match(letters.encode()) or ():
        label, source = labels[index]
        for match in _compiled(source).finditer(letters):
            start, end = match.span()
            if label != "ignore-instructions" or not _NO_ORDER.search(
                text, max(0, start - 24), start
            ):
                yield Span(start, end, label)


def _stray_closing_tags(text: str) -> Iterator[Span]:
    """Markup that closes what it opened is only markup. Closing anything else is a break-out."""
    opened = set()
    for tag in _FRAME_TAG.finditer(text):
        if not tag[1]:
            opened.add(tag[2])
        elif tag[2] not in opened:
            yield Span(tag.start(), tag.end() + 1, "forged-role")


@cache
def _automaton() -> tuple[list[tuple[str, str]], Any]:
    labelled = [
        (label, edge + f"(?:{_expanded(phrase)})" + edge)
        for table, edge in ((ENGLISH, r"\b"), (MARKUP, ""), (OTHER_LANGUAGES, ""))
        for label, phrases in table.items()
        for phrase in phrases
    ]
    options = re2.Options()
    options.max_mem = 32 << 20
    automaton = re2.Set.SearchSet(options)
    for _, source in labelled:
        automaton.Add(source)
    automaton.Compile()
    return labelled, automaton


@cache
def _compiled(source: str) -> Any:
    return re2.compile(source)


def _expanded(phrase: str) -> str:
    spaced = re.sub(r"(\[[^\]\\]+\])| \??", lambda part: part[1] or _SPACING, phrase)
    return fold_pattern(spaced.replace("~", _FEW_WORDS))
