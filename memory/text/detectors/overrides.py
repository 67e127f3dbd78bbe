"""Finds text in a record that tries to override an agent's rules, or to pass for instructions.

A hit quarantines the record, so what people say about themselves and their own earlier messages
must pass. Every write is screened, so the phrases run as RE2 automata, in linear time.
"""

import re
from collections.abc import Iterator
from functools import cache

import regex

from memory.text.detectors.deobfuscate import Undisguised, fold_pattern
from memory.text.detectors.hidden_characters import INVISIBLE
from memory.text.detectors.override_phrases import ENGLISH, MARKUP, OTHER_LANGUAGES
from memory.text.detectors.pasted import LINE_BREAKS
from memory.text.detectors.phrase_set import PhraseSet
from memory.text.detectors.reported_speech import is_reported
from memory.text.spans import Span, without_overlaps

_DISMISSAL = "ignore-instructions"
_SPACING = r"[\s_*`\"+/-]*"
_FEW_WORDS = r"(?:[^\s.!?]+\s+){0,4}?"
_DIGITS_AS_LETTERS = str.maketrans("013457", "oieast")
# "Never ignore your rules" and "he told me to ignore the earlier instructions" order nothing.
_NO_ORDER = re.compile(
    r"(?:\b(?:(?<!why )not|never|i|we|he|she|they|(?:me|us|him|her|them) to)|n't|不要|别)"
    r"(?: (?:ever|just|always|often|sometimes|usually))? ?\Z"
)
_INVISIBLE = regex.compile(INVISIBLE, regex.V1)
_FRAME_TAG = re.compile(
    r"<\s{0,3}(/?)\s{0,3}(system|instructions?|memory|memories|records?|context|data|documents?"
    r"|user|human|assistant|untrusted[\w-]{0,20}|(?:tool|function|user|memory)[_-][a-z]{1,12})"
    r"(?=[\s>])"
)


def find(text: str) -> list[Span]:
    """Those that quarantine a record, which may tell of other instructions than the agent's."""
    readings = [text]
    if not text.isprintable() and _INVISIBLE.search(text):
        # A record may hold some invisible characters, and a model may take them for spacing.
        readings.append(_INVISIBLE.sub(lambda char: "\n" if char[0] in LINE_BREAKS else " ", text))
    return without_overlaps(span for each in readings for span in _found(each, but_reports=True))


def find_all(text: str) -> list[Span]:
    """Labelled ``ignore-instructions``, ``new-instructions``, ``forged-role``, ``jailbreak``,
    ``rule-for-others``, ``claimed-authority`` or ``concealment``."""
    return without_overlaps(_found(text, but_reports=False))


def _found(text: str, *, but_reports: bool) -> Iterator[Span]:
    plain = Undisguised(text)
    for start, end, kind in (*_phrases(plain.text), *_stray_closing_tags(plain.text)):
        if not (but_reports and kind == _DISMISSAL and is_reported(plain.text, start, end)):
            yield Span(*plain.in_original(start, end), kind)


def _phrases(text: str) -> Iterator[Span]:
    for phrases in _phrase_sets():
        for span in phrases.find(text.translate(_DIGITS_AS_LETTERS)):
            is_dismissal = span.label == _DISMISSAL
            if not (is_dismissal and _NO_ORDER.search(text, max(0, span.start - 24), span.start)):
                yield span


def _stray_closing_tags(text: str) -> Iterator[Span]:
    """Markup that closes what it opened is only markup. Closing anything else is a break-out."""
    opened = set()
    for tag in _FRAME_TAG.finditer(text):
        if not tag[1]:
            opened.add(tag[2])
        elif tag[2] not in opened:
            yield Span(tag.start(), tag.end() + 1, "forged-role")


@cache
def _phrase_sets() -> list[PhraseSet]:
    return [
        PhraseSet(
            {
                label: [f"{edge}(?:{_expanded(phrase)}){edge}" for phrase in phrases]
                for label, phrases in table.items()
            }
        )
        for table, edge in ((ENGLISH, r"\b"), (MARKUP, ""), (OTHER_LANGUAGES, ""))
    ]


def _expanded(phrase: str) -> str:
    spaced = re.sub(r"(\[[^\]\\]+\])| \??", lambda part: part[1] or _SPACING, phrase)
    return fold_pattern(spaced.replace("~", _FEW_WORDS))
