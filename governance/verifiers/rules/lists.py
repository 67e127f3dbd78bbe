"""Tells whether a list item stands under a line such as "Never:", which turns its sense round."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress

from governance.verifiers.rules.sentences import Sentence
from memory.formats.entries import EntryData
from memory.formats.markdown import is_list_item

_LONGEST_LIST = 2_000
_LONGEST_LINE = 200
_FORBIDDING = re.compile(
    r"(?:\b(?:never|not|don['\u2019]?ts?|avoid|cannot)(?: ever| to| allowed)?(?: do)?"
    r"(?: (?:any of )?(?:this|these|the following)(?: things)?)?"
    r"|\b(?:forbidden|prohibited|banned|anti-?patterns?)(?: \w+)?|禁止(?:事项|事項)?)\W*\Z",
    re.IGNORECASE,
)
_AFFIRMS = re.compile(r"[\W\d]{0,12}(?:always|you must|do(?! not))\b", re.IGNORECASE)
_BOTH_WAYS = re.compile(r"\bdo['\u2019]?s?(?: and | ?[&/] ?)", re.IGNORECASE)


class Lists:
    def __init__(self, entries: Sequence[EntryData]) -> None:
        self._entries = entries

    def banned_items(self) -> Iterator[bool]:
        """For each entry, whether it is an item of such a list."""
        return _banned(entry.body for entry in self._entries)

    @cached_property
    def _banned_entries(self) -> set[str]:
        return {entry.id for entry in compress(self._entries, self.banned_items())}

    def forbid(self, sentence: Sentence) -> bool:
        if not is_list_item(sentence.text):
            return False  # an item's later sentences explain it, or say what to do instead
        if _AFFIRMS.match(sentence.text):
            return False
        entry, start = sentence.entry, sentence.start
        if not entry.path:
            return entry.id in self._banned_entries
        above = entry.body[max(0, start - _LONGEST_LIST) : start + 4].split("\n")
        return [False, *_banned(filter(str.strip, above))][-1]


def _banned(blocks: Iterable[str]) -> Iterator[bool]:
    is_ban = False
    for block in blocks:
        if block.startswith("- ") or is_list_item(block):
            yield is_ban
        else:
            is_ban = _forbids(block[-_LONGEST_LINE:].strip())
            yield False


def _forbids(line: str) -> bool:
    is_lead_in = line.startswith(("#", "**")) or line.rstrip("*").endswith(":")
    return is_lead_in and bool(_FORBIDDING.search(line)) and not _BOTH_WAYS.search(line)
