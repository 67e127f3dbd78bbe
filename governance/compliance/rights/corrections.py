"""Carrying the correction of a record's text over to its relation and metadata, which repeat it."""

from typing import Any

from memory import limits
from memory.records.models import Record
from memory.text.alignment import Gap, gaps
from memory.text.mentions.finder import Mentions
from memory.text.mentions.fold import Token, tokens_in

RELATION_REMOVED = "lost its relation, which the new text did not spell out"
RELATION_KEPT = "kept a relation that its text does not spell out"


def corrected_fields(record: Record, text: str) -> tuple[dict[str, Any], str]:
    """The fields to set, and what the officer should be told of them."""
    changes = _changes(record.text, text)
    values: dict[str, Any] = {"text": text, "metadata": _in_metadata(record.metadata, changes)}
    if not record.head:
        return values, ""
    parts = {name: getattr(record, name) for name in ("head", "predicate", "tail")}
    gone = [
        name for name, part in parts.items() if _says(record.text, part) and not _says(text, part)
    ]
    for name in gone:
        new = _replacing(parts[name], record.text, text)
        if not 0 < len(new) <= limits.IDENTIFIER_CHARACTERS:
            return values | dict.fromkeys(parts, ""), RELATION_REMOVED
        values[name] = (
            new.replace(" ", "_") if name == "predicate" and " " not in parts[name] else new
        )
    return values, "" if gone or _says(text, parts["tail"]) else RELATION_KEPT


def replaced_words(old: str, new: str) -> list[str]:
    return [before for before in _changes(old, new) if not _says(new, before)]


def _says(text: str, words: str) -> bool:
    return bool(Mentions({"": words}).find(text))


def _changes(old: str, new: str) -> dict[str, str]:
    return {old[a:b]: new[c:d] for a, b, c, d in _stretches(old, new) if a < b}


def _stretches(old: str, new: str) -> list[tuple[int, int, int, int]]:
    """Where the two differ, in whole words."""

    def span(tokens: list[Token], start: int, end: int) -> tuple[int, int]:
        return (tokens[start].start, tokens[end - 1].end) if start < end else (0, 0)

    before, after = tokens_in(old), tokens_in(new)
    found: list[Gap] = []
    for gap in gaps([each.word for each in before], [each.word for each in after]):
        # A replacement comes as a removal and an insertion that touch.
        if found and (found[-1].old_end, found[-1].new_end) == (gap.old_start, gap.new_start):
            gap = found.pop()._replace(old_end=gap.old_end, new_end=gap.new_end)
        found.append(gap)
    return [(*span(before, a, b), *span(after, c, d)) for a, b, c, d in found]


def _replacing(part: str, old: str, new: str) -> str:
    """What stands where this part stood. Empty if a change reaches past it, or only adds to it."""
    start, end, _ = Mentions({"": part}).find(old)[0]
    inside = [each for each in _stretches(old, new) if each[0] < end and each[1] > start]
    if not inside or any(a < start or b > end for a, b, *_ in inside):
        return ""
    for a, b, c, d in reversed(inside):
        old, end = old[:a] + new[c:d] + old[b:], end + (d - c) - (b - a)
    return " ".join(old[start:end].split())


def _in_metadata(value: Any, changes: dict[str, str]) -> Any:
    match value:
        case dict():
            return {key: _in_metadata(each, changes) for key, each in value.items()}
        case list():
            return [_in_metadata(each, changes) for each in value]
        case str():
            return changes.get(value, value)
    return value
