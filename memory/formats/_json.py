"""A setting's JSON, read strictly and cut into one entry for each top-level key."""

import json
import math
import re
from collections.abc import Sequence
from typing import Any

from memory import limits
from memory.errors import Invalid, TooLarge
from memory.formats._blocks import too_many_entries
from memory.formats.entries import EntryData
from memory.formats.storable import check_length, check_storable

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.S)


def bodies_by_key(text: str) -> dict[str, str]:
    if not text.strip():
        return {}
    setting = _load(text, limits.JSON_DEPTH)
    if not isinstance(setting, dict):
        raise Invalid('A setting must be a JSON object, such as {"recency": 0.5}.')
    if len(setting) > limits.ENTRIES:
        raise too_many_entries()
    if not all(0 < len(key) <= limits.PATH_CHARACTERS for key in setting):
        raise Invalid(
            f"A setting's top-level keys must have 1 to {limits.PATH_CHARACTERS} characters. "
            "Rename the one that is empty or longer."
        )
    return {key: _dump(value) for key, value in setting.items()}


def body_of(text: str) -> str:
    """The value of one key, in the form in which it is stored."""
    return _dump(_load(text, limits.JSON_DEPTH - 1))


def render(entries: Sequence[EntryData]) -> str:
    members = ",\n".join(f"{_dump(entry.path)}: {entry.body}" for entry in entries)
    return "{\n  " + members.replace("\n", "\n  ") + "\n}\n" if entries else "{}\n"


def _dump(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def _load(text: str, deepest: int) -> Any:
    check_length(len(text), "The setting")
    depth = 0
    for token in _STRING_OR_BRACKET.findall(text):
        depth += (token in "[{") - (token in "]}")
        if depth > deepest:
            raise TooLarge(
                f"The setting is nested more than {limits.JSON_DEPTH} levels deep. Flatten it."
            )
    try:
        value = json.loads(
            text.removeprefix("\ufeff"),
            object_pairs_hook=_object,
            parse_float=_finite,
            parse_constant=_finite,
        )
    except json.JSONDecodeError as error:
        raise Invalid(
            f"The setting is not valid JSON: {error.msg} "
            f"(line {error.lineno}, column {error.colno}). Correct it there."
        ) from None
    except ValueError:
        raise Invalid("The setting has a number with too many digits. Shorten it.") from None
    _check_strings(value)
    return value


def _object(members: list[tuple[str, object]]) -> dict[str, object]:
    result = {}
    for key, value in members:
        check_storable(key, "A key of the setting")
        if key in result:
            raise Invalid(f"The setting has the key {key[:80]!r} twice in one object. Keep one.")
        result[key] = value
    return result


def _finite(literal: str) -> float:
    if not math.isfinite(number := float(literal)):
        raise Invalid(f"The setting holds {literal[:20]}. Use a finite number, or null.")
    return number


def _check_strings(value: object) -> None:
    if isinstance(value, str):
        check_storable(value, "A string in the setting")
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            _check_strings(member)
