"""An embedder that needs no model."""

import numpy as np

from memory.text.embeddings.base import unit_rows


class LetterCounts:
    name = "letter-counts"

    def __init__(self):
        self.seen = []

    def embed(self, texts):
        self.seen += texts
        rows = [np.bincount([ord(letter) % 32 for letter in text], minlength=32) for text in texts]
        return unit_rows(np.array(rows, dtype=np.float32))
