"""The Merkle tree of RFC 6962, wherever its hashes are stored. No Django."""

from collections.abc import Callable, Sequence
from functools import reduce
from hashlib import sha256
from itertools import islice

from audit.errors import Invalid

HASH_BYTES = 32
EMPTY_ROOT = sha256().digest()

#: Gives the stored hashes at these positions.
Fetch = Callable[[Sequence[int]], list[bytes]]


def leaf_hash(data: bytes) -> bytes:
    return sha256(b"\x00" + data).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


def stored_count(size: int) -> int:
    """How many hashes a tree stores, which is also the position of its next leaf.

    Each leaf is followed by the subtrees that it completes, so storage only ever grows at its end.
    """
    return 2 * size - size.bit_count()


class Frontier:
    """The roots of a tree's complete subtrees: all that appending needs."""

    def __init__(self, size: int = 0, fetch: Fetch | None = None) -> None:
        self.size = size
        self._peaks = fetch(_peaks(0, size)) if fetch else []

    def append(self, leaf: bytes) -> list[bytes]:
        """Add a leaf's hash, and give the hashes to store."""
        made = [leaf]
        self.size += 1
        while self.size % (1 << len(made)) == 0:
            made.append(node_hash(self._peaks.pop(), made[-1]))
        self._peaks.append(made[-1])
        return made

    @property
    def root(self) -> bytes:
        return _fold(self._peaks)


def inclusion_proof(index: int, size: int, fetch: Fetch) -> list[bytes]:
    if not 0 <= index < size:
        raise Invalid(f"A tree of {size} leaves has no leaf {index}.")
    start, end, siblings = 0, size, []
    while end - start > 1:
        middle = _split(start, end)
        if index < middle:
            siblings.append((middle, end))
            end = middle
        else:
            siblings.append((start, middle))
            start = middle
    return _roots(siblings[::-1], fetch)


def consistency_proof(old: int, size: int, fetch: Fetch) -> list[bytes]:
    if not 0 < old <= size:
        raise Invalid(f"A tree of {size} leaves cannot be shown to extend one of {old}.")
    start, end, siblings = 0, size, []
    while end != old:
        middle = _split(start, end)
        if old <= middle:
            siblings.append((middle, end))
            end = middle
        else:
            siblings.append((start, middle))
            start = middle
    if start:
        siblings.append((start, end))
    return _roots(siblings[::-1], fetch)


def verify_inclusion(
    index: int, size: int, leaf: bytes, proof: Sequence[bytes], root: bytes
) -> None:
    if not 0 <= index < size or len(leaf) != HASH_BYTES:
        raise Invalid("The leaf is not in the tree.")
    if _climb(index, size - 1, leaf, proof)[1] != root:
        raise Invalid("The proof does not lead to the root.")


def verify_consistency(
    old: int, size: int, old_root: bytes, root: bytes, proof: Sequence[bytes]
) -> None:
    if not 0 < old <= size or bool(proof) == (old == size):
        raise Invalid("The proof does not fit the two sizes.")
    reached = (old_root, old_root)
    if proof:
        seed, *rest = [old_root, *proof] if old.bit_count() == 1 else proof
        index, last = old - 1, size - 1
        while index & 1:
            index, last = index >> 1, last >> 1
        reached = _climb(index, last, seed, rest)
    if reached != (old_root, root):
        raise Invalid("The newer tree does not extend the older one.")


def _climb(index: int, last: int, seed: bytes, proof: Sequence[bytes]) -> tuple[bytes, bytes]:
    """The roots of the tree that ends at this node, and of the whole tree."""
    prefix = whole = seed
    for sibling in proof:
        if last == 0 or len(sibling) != HASH_BYTES:
            raise Invalid("The proof is too long, or holds something other than a hash.")
        if index & 1 or index == last:
            prefix, whole = node_hash(sibling, prefix), node_hash(sibling, whole)
            while index and not index & 1:
                index, last = index >> 1, last >> 1
        else:
            whole = node_hash(whole, sibling)
        index, last = index >> 1, last >> 1
    if last:
        raise Invalid("The proof is too short.")
    return prefix, whole


def _split(start: int, end: int) -> int:
    return start + (1 << (end - start - 1).bit_length() - 1)


def _peaks(start: int, end: int) -> list[int]:
    """The positions of the complete subtrees that cover these leaves, largest first."""
    positions = []
    while start < end:
        level = (end - start).bit_length() - 1
        start += 1 << level
        positions.append(stored_count(start - 1) + level)
    return positions


def _roots(ranges: Sequence[tuple[int, int]], fetch: Fetch) -> list[bytes]:
    groups = [_peaks(start, end) for start, end in ranges]
    hashes = iter(fetch([position for group in groups for position in group]))
    return [_fold(list(islice(hashes, len(group)))) for group in groups]


def _fold(peaks: Sequence[bytes]) -> bytes:
    if not peaks:
        return EMPTY_ROOT
    return reduce(lambda right, left: node_hash(left, right), reversed(peaks))
