"""What one set of settings permits or runs that another did not."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from governance.verifiers.skill_behaviour import tools
from governance.verifiers.tool_settings.keys import Mode, meaning_of
from governance.verifiers.tool_settings.read import Value

_RULE = re.compile(r"([^()]*)(?:\((.*)\))?", re.DOTALL)


class Difference(NamedTuple):
    code: str
    value: Value


def differences(old: Sequence[Value], new: Sequence[Value]) -> Iterator[Difference]:
    sides: defaultdict[tuple[str, ...], tuple[list[Value], list[Value]]]
    sides = defaultdict(lambda: ([], []))
    for side, values in enumerate((old, new)):
        for value in values:
            sides[value.keys][side].append(value)
    for before, after in sides.values():
        yield from _of_one_key(before, after)


def _of_one_key(before: list[Value], after: list[Value]) -> Iterator[Difference]:
    kept = set(before) & set(after)
    added, removed = ([each for each in side if each not in kept] for side in (after, before))
    if not (changed := added or removed):
        return
    meaning = meaning_of(changed[0].name)
    if meaning is None:
        yield Difference("unexamined-key", changed[0])
    elif isinstance(meaning, Mode):
        was, now = (" ".join(v.json for v in side) or meaning.default for side in (before, after))
        if was not in meaning.order or now not in meaning.order:
            yield Difference("unexamined-key", changed[0])
        elif meaning.order.index(now) > meaning.order.index(was):
            yield Difference("loosened", changed[0])
    else:
        if meaning.added == "more-tools" and not before:
            return  # A first list of tools only takes some away.
        for value in added if meaning.added else ():
            is_broad = meaning.added == "allowed" and any(map(_is_broad, value.strings))
            yield Difference("broadly-allowed" if is_broad else meaning.added, value)
        is_replaced = added and meaning.added and meaning.removed != "restriction-removed"
        is_only_shorter = meaning.removed == "tools-unlimited" and after
        if meaning.removed and not (is_replaced or is_only_shorter):
            yield from (Difference(meaning.removed, value) for value in removed)


def _is_broad(rule: str) -> bool:
    found = _RULE.fullmatch(rule.lower())
    return not found or tools.is_broad(found[1].strip(), found[2] or "")
