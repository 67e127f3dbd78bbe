"""Taking values out of JSON whose shape nobody has promised."""

import math
import unicodedata
from typing import Any

from memory import limits
from memory.errors import Invalid

#: Hooks for ``json``, which would else hand over numbers that no database stores.
FINITE: dict[str, Any] = {
    "parse_constant": lambda _: None,
    "parse_float": lambda digits: float(digits) if math.isfinite(float(digits)) else digits,
    "parse_int": lambda digits: int(digits) if len(digits) < 100 else digits,
}


def fields(value: Any) -> dict[str, Any]:
    if isinstance(value, Invalid):
        raise value
    if not isinstance(value, dict):
        raise Invalid("It must be an object with named fields.")
    return value


def listed(holder: dict[str, Any], name: str) -> list[Any]:
    value = holder.get(name) or []
    if not isinstance(value, list):
        raise Invalid(f"Its {name} must be a list.")
    return value


def text(holder: dict[str, Any], name: str) -> str:
    """Ids are often numbers. What is absent is empty."""
    value = holder.get(name)
    if isinstance(value, bool) or not isinstance(value, str | int | float | None):
        raise Invalid(f"Its {name} must be text.")
    # A spreadsheet or data frame writes the id 42 as 42.0.
    whole = int(value) if isinstance(value, float) and value.is_integer() else value
    return "" if value is None else str(whole)


def keyword(holder: dict[str, Any], name: str) -> str:
    """One of a few fixed words, however it was typed."""
    return unicodedata.normalize("NFKC", text(holder, name)).lower().strip().rstrip(".")


def required(holder: dict[str, Any], name: str) -> str:
    if not (value := text(holder, name)).strip():
        raise Invalid(f"It has no {name}.")
    return value


def check_depth(value: Any, depth: int = 0) -> None:
    if depth > limits.JSON_DEPTH:
        raise Invalid(f"It is nested more than {limits.JSON_DEPTH} levels deep.")
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            check_depth(item, depth + 1)


def quoted(words: str) -> str:
    """A file's own words, short and printable enough for a message."""
    return repr(words[:60])


def list_item(words: str) -> str:
    """One Markdown entry, whatever its lines hold."""
    first, *rest = words.strip().split("\n")
    return "\n".join([f"- {first}", *(f"  {line}" if line.strip() else "" for line in rest)]) + "\n"
