"""Many labelled patterns, searched for in one pass and in linear time."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import re2

from memory.text.spans import Span

_AUTOMATON_BYTES = 8 << 20


class PhraseSet:
    """RE2 patterns by label. They are compiled at first use, since most never match."""

    def __init__(self, patterns: Mapping[str, Iterable[str]]) -> None:
        self._sources = [(label, each) for label, group in patterns.items() for each in group]
        self._compiled: dict[str, Any] = {}

    def find(self, text: str) -> Iterator[Span]:
        """In the order of the patterns, and for each in the order of the text."""
        for index in sorted(self._automaton.Match(text.encode()) or ()):
            label, source = self._sources[index]
            if source not in self._compiled:
                self._compiled[source] = re2.compile(source)
            for match in self._compiled[source].finditer(text):
                yield Span(match.start(), match.end(), label)

    @cached_property
    def _automaton(self) -> Any:
        options = re2.Options()
        options.max_mem = _AUTOMATON_BYTES
        automaton = re2.Set.SearchSet(options)
        for _, source in self._sources:
            automaton.Add(source)
        automaton.Compile()
        return automaton
