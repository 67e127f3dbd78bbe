"""Finds the rules that share words with a given one, without reading all of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable

# Both bound the work for one look-up, whatever the size of the document.
_RAREST_WORDS = 8
_RULES_PER_WORD = 200


class WordIndex:
    def __init__(self, topics: Iterable[frozenset[str]]) -> None:
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for place, topic in enumerate(topics):
            for word in topic:
                self._places[word].append(place)

    def nearest(self, topic: frozenset[str], count: int) -> list[int]:
        """The places of those that share the most words."""
        known = sorted(filter(None, map(self._places.get, sorted(topic))), key=len)
        shared: Counter[int] = Counter()
        for places in known[:_RAREST_WORDS]:
            shared.update(places[:_RULES_PER_WORD])
        return [place for place, _ in shared.most_common(count)]
