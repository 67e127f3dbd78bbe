"""Whether an episode says what a note claims. This compares words, and knows no meaning."""

import re

from governance.learning.reflection.model_output import Note
from governance.verifiers.rules.parse import read
from memory.text.terms import terms_of
from memory.text.tokens import fold, words

#: The share of a summary's words that must be the episode's. A fact must have no others.
SUMMARY_WORDS = 0.8
_SENTENCE_END = re.compile(r"[.!?]\s|[。！？]")  # noqa: RUF001


def is_supported(note: Note, episode: str) -> bool:
    passage = _sentences_holding(_plain(note.quote), _plain(episode))
    said = set(terms_of(note.text).tolist())
    if not (passage and said):
        return False
    is_fact = note.kind == "fact"
    source = passage if is_fact else episode
    if len(said & set(terms_of(source).tolist())) < len(said) * (1 if is_fact else SUMMARY_WORDS):
        return False
    claim = read(note.text)
    figures = {word for word in words(note.text) if any(map(str.isdigit, word))}
    return (
        figures <= set(words(source))
        and all(fold(address) in fold(source) for address in claim.addresses)
        and bool(claim.negations) == bool(read(passage).negations)
    )


def _plain(text: str) -> str:
    return " ".join(fold(text).split())


def _sentences_holding(quote: str, text: str) -> str:
    """Whole sentences, so that a quote cannot leave out the "not" before it."""
    start = text.find(quote)
    if start < 0 or not quote:
        return ""
    opening = max((end.end() for end in _SENTENCE_END.finditer(text, 0, start)), default=0)
    closing = _SENTENCE_END.search(text, start + len(quote) - 1)
    return text[opening : closing.end() if closing else None]
