"""A bounded cache of line vectors, so that measuring an edit embeds only the lines it wrote."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Sequence

import numpy as np

from memory.text.embeddings import Embedder, Vectors

MOST_VECTORS = 12_000  # 18 MB at 384 dimensions

_lock = threading.Lock()
_vectors: OrderedDict[tuple[str, bytes], Vectors] = OrderedDict()
_times_forgotten = 0


def digest(line: str) -> bytes:
    return hashlib.blake2b(line.encode(errors="surrogatepass"), digest_size=16).digest()


def embed(lines: Sequence[str], embedder: Embedder) -> Vectors:
    keys = {line: (embedder.name, digest(line)) for line in lines}
    with _lock:
        found = {line: _vectors[key] for line, key in keys.items() if key in _vectors}
        forgotten_before = _times_forgotten
    if missing := [line for line in keys if line not in found]:
        # Copies, since a row would keep its whole batch in memory.
        found.update(zip(missing, map(np.copy, embedder.embed(missing)), strict=True))
    with _lock:
        if forgotten_before == _times_forgotten:  # or a late result would undo an erasure
            for line, key in keys.items():
                _vectors[key] = found[line]
                _vectors.move_to_end(key)
            while len(_vectors) > MOST_VECTORS:
                _vectors.popitem(last=False)
    return np.stack([found[line] for line in lines])


def forget() -> None:
    """Drop every vector that this process holds. A vector can give away the text it came from."""
    global _times_forgotten
    with _lock:
        _vectors.clear()
        _times_forgotten += 1
