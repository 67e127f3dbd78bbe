"""A tool's settings as a set of values, each under its keys."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

from memory import limits
from memory.formats.skills import front_matter

_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT = re.compile(rf"{_STRING}|//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_LAST_COMMA = re.compile(rf"{_STRING}|,(?=\s*+[\]}}])")
_TOOL_LISTS = ("tools", "allowed-tools", "allowed_tools", "disallowedTools", "disallowed-tools")
_TOOL = re.compile(r"[^\s,()\[\]\"']++(?:\([^()]*+\))?")


class Unreadable(Exception):
    """Says why, without quoting the file."""


class Value(NamedTuple):
    """One setting, or one item of a list. ``json`` makes it comparable whatever its type."""

    keys: tuple[str, ...]
    json: str

    @property
    def name(self) -> str:
        """As VS Code writes nested keys."""
        return ".".join(self.keys)

    @property
    def strings(self) -> list[str]:
        return [json.loads(each) for each in re.findall(_STRING, self.json)]


def values_in(path: str, text: str) -> list[Value]:
    text = text.removeprefix("\ufeff")
    if not text.strip():
        return []
    try:
        fields = _fields(path.lower(), text)
        if not isinstance(fields, dict):
            raise Unreadable("it is not a set of keys")
        return list(dict.fromkeys(_flat((), fields)))
    except json.JSONDecodeError as error:
        raise Unreadable(f"it is not valid JSON (see line {error.lineno})") from None
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line \d+(?=, column \d+\)\Z)", str(error))
        raise Unreadable("it is not valid TOML" + (f" (see {line[0]})" if line else "")) from None
    except (RecursionError, ValueError):
        raise Unreadable("it is nested too deeply, or has too long a number") from None


def is_strict_json(text: str) -> bool:
    return _without_comments(text) == text


def _fields(path: str, text: str) -> Any:
    if path.endswith(".toml"):
        return tomllib.loads(text)
    if path.endswith("ignore"):
        lines = [line.strip() for line in text.splitlines() if line.strip() and line[0] != "#"]
        allowed = [line for line in lines if line[0] == "!"]
        return {"allow": allowed, "deny": [line for line in lines if line[0] != "!"]}
    if not path.endswith(".md"):
        return json.loads(_without_comments(text), object_pairs_hook=_each_key_once)
    front = front_matter(text)
    is_flat = not front.fields.keys() & {"hooks", "mcpServers", "mcp-servers"}
    if front.problem and not (front.fields and is_flat):
        raise Unreadable("its front matter is not strict YAML")
    return {
        key: _TOOL.findall(value) if key in _TOOL_LISTS and isinstance(value, str) else value
        for key, value in front.fields.items()
    }


def _without_comments(text: str) -> str:
    """And without trailing commas. Lines keep their numbers."""
    for pattern in (_COMMENT, _LAST_COMMA):
        text = pattern.sub(lambda found: found[1] or " " + "\n" * found[0].count("\n"), text)
    return text


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise Unreadable("a key appears twice, and tools differ on which one counts")
    return fields


def _flat(keys: tuple[str, ...], value: Any) -> Iterator[Value]:
    if len(keys) > limits.JSON_DEPTH:
        raise RecursionError
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flat((*keys, key), inner)
        return
    # The order of a command's arguments matters, and that of rules does not.
    is_set = isinstance(value, list) and keys[-1] not in ("args", "command", "notify")
    # An empty list of tools is a limit, where no list is none.
    is_limit = value == [] and keys[-1] in ("tools", "core", "coreTools")
    for item in value if is_set and not is_limit else [value]:
        yield Value(keys, json.dumps(item, sort_keys=True, default=str))
