"""What every embedder offers."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class EmbedderUnavailable(Exception):
    """The model cannot be had or did not answer. The message says why, and quotes no text."""


class TextsRefused(EmbedderUnavailable):
    """The embedder works, but not for the texts in ``rows``. ``vectors`` has those of the rest."""

    def __init__(self, rows: set[int], vectors: Vectors) -> None:
        super().__init__(f"The embedding endpoint refuses {len(rows)} of the texts.")
        self.rows, self.vectors = rows, vectors


class Embedder(Protocol):
    @property
    def name(self) -> str: ...

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text. Safe to call from several threads."""
        ...


def unit_rows(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), dtype=np.float32)
