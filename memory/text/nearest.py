"""Which of many rules are nearest to a new one: by meaning with an embedder, else by words."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.text import line_vectors
from memory.text.embeddings import Embedder, EmbedderUnavailable
from memory.text.terms import terms_of

#: Of more rules than this, only those nearest by words are embedded, and the first few given.
MOST_EMBEDDED = 400
_EMBEDDED_CHARACTERS = 600
#: Unrelated sentences have a cosine of about this much.
_UNRELATED = 0.12
_WEIGHT_OF_WORDS = 0.3


class Nearness(NamedTuple):
    #: A row for each text, and a column for each rule. Zero is unrelated.
    scores: NDArray[np.float64]
    is_by_meaning: bool


def nearness(texts: Sequence[str], rules: Sequence[str], embedder: Embedder | None) -> Nearness:
    by_words = _by_words(texts, rules)
    if embedder and texts and rules:
        first = np.arange(len(rules)) < MOST_EMBEDDED // 4
        chosen = np.argsort(-(by_words.max(axis=0) + first), kind="stable")[:MOST_EMBEDDED]
        lines = [
            each[:_EMBEDDED_CHARACTERS].strip() for each in (*texts, *(rules[i] for i in chosen))
        ]
        with suppress(EmbedderUnavailable):
            vectors = line_vectors.embed(lines, embedder)
            scores = _WEIGHT_OF_WORDS * by_words
            cosines = vectors[: len(texts)] @ vectors[len(texts) :].T
            scores[:, chosen] += np.maximum(cosines - _UNRELATED, 0)
            return Nearness(scores, is_by_meaning=True)
    return Nearness(by_words, is_by_meaning=False)


def _by_words(texts: Sequence[str], rules: Sequence[str]) -> NDArray[np.float64]:
    """A cosine of terms, in which those that few rules have count most."""
    of_rules = [set(terms_of(each).tolist()) for each in rules]
    counts = Counter(term for terms in of_rules for term in terms)

    def weight(terms: set[int]) -> float:
        return sum(math.log(1 + len(rules) / max(counts[term], 1)) ** 2 for term in terms)

    lengths = [weight(each) for each in of_rules]
    scores = np.zeros((len(texts), len(rules)))
    for row, text in enumerate(texts):
        terms = set(terms_of(text).tolist())
        length = weight(terms)
        for column, others in enumerate(of_rules):
            if shared := terms & others:
                scores[row, column] = weight(shared) / math.sqrt(length * lengths[column])
    return scores
