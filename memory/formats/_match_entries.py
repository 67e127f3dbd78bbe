"""Which block of a new text continues which entry of the old one."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence

from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq

# Unrelated sentences of one language score up to about 45.
_SIMILAR_IN_PLACE = 55
_SIMILAR_ELSEWHERE = 80
_COMPARED_CHARACTERS = 1000
_COMPARISONS = 50_000
_LEAST_REACH = 8

Pairs = dict[int, int]
"""The old position of each new position that has one."""


def match(old: Sequence[str], new: Sequence[str]) -> tuple[Pairs, set[int]]:
    """Pair the bodies, and say which new positions are reached without a move."""
    pairs = _common_subsequence(old, new)
    in_order = dict(pairs)
    _pair_equal(old, new, pairs)
    untouched = set(pairs)

    reach = max(_LEAST_REACH, _COMPARISONS // max(1, len(new) - len(pairs)))
    for olds, news in _gaps(in_order, pairs, len(old), len(new)):
        pairs |= _similar(old, new, olds, news, reach, _SIMILAR_IN_PLACE)
    for olds, news in _gaps({}, pairs, len(old), len(new)):
        pairs |= _similar(old, new, olds, news, reach, _SIMILAR_ELSEWHERE)

    staying = unmoved(pairs, untouched)
    for olds, news in _gaps({at: pairs[at] for at in staying}, pairs, len(old), len(new)):
        if len(olds) == len(news) == 1:
            pairs[news[0]] = olds[0]
            staying.add(news[0])
    return pairs, staying


def unmoved(pairs: Mapping[int, int], preferred: Collection[int]) -> set[int]:
    """The most pairs that are in order on both sides; of equal choices, the most preferred."""
    order = sorted(pairs)
    olds = [pairs[at] for at in order]
    if olds == sorted(olds):
        return set(order)
    # A Fenwick tree over old positions holds the best chain: (length, preferred, last position).
    nothing = (0, 0, -1)
    tree = [nothing] * (max(olds) + 2)
    previous = {}
    for at in order:
        best, node = nothing, pairs[at]
        while node:
            best = max(best, tree[node])
            node &= node - 1
        previous[at] = best[2]
        chain, node = (best[0] + 1, best[1] + (at in preferred), at), pairs[at] + 1
        while node < len(tree):
            tree[node] = max(tree[node], chain)
            node += node & -node
    staying = set()
    at = max(tree)[2]
    while at >= 0:
        staying.add(at)
        at = previous[at]
    return staying


def _common_subsequence(old: Sequence[str], new: Sequence[str]) -> Pairs:
    # Numbered, because rapidfuzz would compare strings by their hashes alone.
    numbers: dict[str, int] = {}
    old_numbers = [numbers.setdefault(body, len(numbers)) for body in old]
    new_numbers = [numbers.setdefault(body, len(numbers)) for body in new]
    runs = LCSseq.editops(old_numbers, new_numbers).as_matching_blocks()
    return {run.b + step: run.a + step for run in runs for step in range(run.size)}


def _pair_equal(old: Sequence[str], new: Sequence[str], pairs: Pairs) -> None:
    taken = set(pairs.values())
    free: defaultdict[str, deque[int]] = defaultdict(deque)
    for at, body in enumerate(old):
        if at not in taken:
            free[body].append(at)
    for at, body in enumerate(new):
        if at not in pairs and free.get(body):
            pairs[at] = free[body].popleft()


def _gaps(
    fixed: Pairs, pairs: Pairs, old_count: int, new_count: int
) -> Iterator[tuple[list[int], list[int]]]:
    """The unpaired old and new positions between two fixed pairs, where both sides have any."""
    taken = set(pairs.values())
    old_from = new_from = 0
    for new_to, old_to in [*sorted(fixed.items()), (new_count, old_count)]:
        olds = [at for at in range(old_from, old_to) if at not in taken]
        news = [at for at in range(new_from, new_to) if at not in pairs]
        if olds and news:
            yield olds, news
        old_from, new_from = old_to + 1, new_to + 1


def _similar(
    old: Sequence[str],
    new: Sequence[str],
    olds: list[int],
    news: list[int],
    reach: int,
    cutoff: int,
) -> Pairs:
    """Pair the most similar first, looking no further than ``reach`` from the expected place."""
    choices = [_excerpt(old[at]) for at in olds]
    candidates = []
    for rank, at in enumerate(news):
        expected = rank * len(olds) // len(news)
        first = max(0, expected - reach)
        nearby = choices[first : expected + reach + 1]
        for _, score, index in process.extract(
            _excerpt(new[at]), nearby, scorer=fuzz.ratio, score_cutoff=cutoff, limit=None
        ):
            candidates.append((-score, abs(first + index - expected), at, olds[first + index]))
    pairs: Pairs = {}
    taken = set()
    for _, _, new_at, old_at in sorted(candidates):
        if new_at not in pairs and old_at not in taken:
            pairs[new_at] = old_at
            taken.add(old_at)
    return pairs


def _excerpt(body: str) -> str:
    return body[:_COMPARED_CHARACTERS]
