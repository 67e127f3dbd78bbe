"""What every piece of text goes through before it is stored."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from memory import limits
from memory.errors import Invalid, TooLarge
from memory.formats.storable import check_storable
from memory.text.detectors import credentials


def clean_text(text: str, what: str, *, limit: int = limits.TEXT_CHARACTERS) -> str:
    """The text with its credentials masked, and otherwise untouched."""
    if len(text) > limit:
        raise TooLarge(f"{what} has {len(text):,} characters; the limit is {limit:,}.")
    check_storable(text, what)
    return credentials.mask(text)


def clean_note(text: str, what: str, *, required: bool = True) -> str:
    """A rationale, reason or comment."""
    note = clean_text(text, what, limit=limits.NOTE_CHARACTERS).strip()
    if required and not note:
        raise Invalid(f"{what} is required.")
    return note


def clean_name(text: str, what: str) -> str:
    """The name of a workspace, person, agent or key: one line that shows all that it holds."""
    name = text.strip()
    if not 0 < len(name) <= limits.NAME_CHARACTERS:
        raise Invalid(f"{what} must have 1 to {limits.NAME_CHARACTERS} characters.")
    if not name.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise Invalid(f"{what} must be one line with no invisible characters.")
    if credentials.find(name):
        raise Invalid(f"{what} looks like a credential.")
    return name


def clean_json(value: Any, what: str, *, limit: int) -> Any:
    """A JSON value with the credentials in its strings and keys masked."""
    if value and (size := len(json.dumps(value, ensure_ascii=False))) > limit:
        raise TooLarge(f"{what} takes {size:,} characters as JSON; the limit is {limit:,}.")
    return map_strings(value, lambda text: clean_text(text, what))


def map_strings(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, Mapping):
        return {change(key): map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [map_strings(item, change) for item in value]
    return value


def strings_in(value: Any) -> Iterator[str]:
    """Every string and key of a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from strings_in([*value, *value.values()])
    elif isinstance(value, list | tuple):
        for item in value:
            yield from strings_in(item)
