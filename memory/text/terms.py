"""The terms by which a text is found: its words, stemmed and hashed, without the commonest."""

import threading
import zlib
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import regex
import Stemmer
from numpy.typing import NDArray

from memory.text.tokens import UNSPACED, unaccented, words

Terms = NDArray[np.uint32]

#: Stored terms have this byte order on every machine.
TERM_TYPE = np.dtype("<u4")
#: Stands between the stored terms of two passages. No word has it.
BREAK = 0

_STOP_WORDS = frozenset(
    """a about am an and any are as at be been being but by can could did do does doing for from had
    has have having he her hers him his how i i'd i'll i'm i've if in into is it it's its just me my
    of on or our ours she so some such than that that's the their theirs them then there these they
    this those to too us very was we were what what's when where which while who whom whose why will
    with would you you're your yours""".split()  # noqa: SIM905
)
_UNSPACED_WORD = regex.compile(UNSPACED, regex.V1)
_IDEOGRAPH = regex.compile(r"\p{Han}")
_HANGUL_WORD = regex.compile(r"\p{Hangul}{3,}")
_ARABIC_ARTICLE = regex.compile(r"^(?:[وفبك]?ال|لل)(?=\p{Arabic}{3})")

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


def terms_of(text: str) -> Terms:
    """With repeats, in no useful order. A text of stop words alone keeps them."""
    found = words(text)
    telling = [word for word in found if word not in _STOP_WORDS] or found
    return np.array([term for word in telling for term in _terms_of_word(word)], TERM_TYPE)


def telling_terms(text: str) -> set[int]:
    """Never those of stop words."""
    return {term for w in words(text) if w not in _STOP_WORDS for term in _terms_of_word(w)}


def stored_terms(passages: Iterable[str]) -> bytes:
    return TERM_TYPE.type(BREAK).tobytes().join(terms_of(each).tobytes() for each in passages)


@lru_cache(maxsize=50_000)
def _terms_of_word(word: str) -> tuple[int, ...]:
    return tuple(zlib.crc32(form.encode()) or 1 for form in _forms(word))


def _forms(word: str) -> list[str]:
    if _UNSPACED_WORD.match(word):
        # One ideograph is often a whole word, which no pair of letters would match.
        return list(dict.fromkeys([word, *_IDEOGRAPH.findall(word)]))
    if _HANGUL_WORD.fullmatch(word):
        # Particles are written onto the end of a Korean word.
        return [word[:length] for length in range(2, min(len(word), 6) + 1)]
    forms = [word := unaccented(_ARABIC_ARTICLE.sub("", word))]
    if "'" in word and not word.endswith("n't"):
        # Turkish writes its endings after an apostrophe, and French its articles before one.
        forms += (part for part in word.split("'") if len(part) > 2 and part not in _STOP_WORDS)
    with _stemmer_lock:
        return list(dict.fromkeys(_stemmer.stemWords(forms)))


def forget() -> None:
    """Drop the words that this process has stemmed."""
    _terms_of_word.cache_clear()
