"""Grouping texts by the words that they share. No Django."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from memory.text.terms import terms_of

#: A text joins a group if its mean cosine with the group's texts is at least this.
ALIKE = 0.35
#: Of a long text, so much of the start and of the end is read.
_ENDS = 1_000
_MOST_TERMS = 4_000


def grouped(texts: Sequence[str]) -> list[list[int]]:
    """The texts' places, by group. Each in turn joins the nearest group, or starts one."""
    bags = [set(terms_of(f"{text[:_ENDS]} {text[_ENDS:][-_ENDS:]}").tolist()) for text in texts]
    counts = Counter(term for bag in bags for term in bag)
    # A word that only one text has, such as an order's number, makes no two texts alike.
    shared = [term for term, count in counts.most_common(_MOST_TERMS) if count > 1]
    columns = {term: column for column, term in enumerate(shared)}
    vectors = np.zeros((len(texts), len(shared)), dtype=np.float32)
    for vector, bag in zip(vectors, bags, strict=True):
        vector[[columns[term] for term in bag & columns.keys()]] = 1
    vectors *= np.log1p(len(texts) / np.array([counts[term] for term in shared], dtype=np.float32))
    # Such words still count a little, or one word in common would make two texts the same.
    unshared = np.array([len(bag - columns.keys()) for bag in bags]) * np.log(2) ** 2
    vectors /= np.sqrt((vectors**2).sum(axis=1) + unshared + 1e-9)[:, None]

    groups: list[list[int]] = []
    centres = np.zeros_like(vectors)
    for place, vector in enumerate(vectors):
        likeness = centres[: len(groups)] @ vector
        nearest = int(likeness.argmax()) if groups and likeness.max() >= ALIKE else len(groups)
        if nearest == len(groups):
            groups.append([])
        groups[nearest].append(place)
        centres[nearest] += (vector - centres[nearest]) / len(groups[nearest])
    return groups
