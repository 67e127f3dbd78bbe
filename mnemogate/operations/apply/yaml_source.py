"""YAML as plain values that remember their lines.

Only true, false, null and decimal numbers are more than text, so `no` and `1:30` stay as written.
Messages never quote a value, which may be a secret that was put there by mistake.
"""

import math
import re
from collections.abc import Iterable
from typing import Any

import yaml

from memory import limits
from memory.errors import Invalid
from memory.formats.storable import UNSTORABLE
from memory.text.detectors import credentials

#: The keys and indexes that lead to a value.
Place = tuple[str | int, ...]
Fault = tuple[Place, str]

#: Counting each use of an alias, which could otherwise multiply a small file past any memory.
MOST_VALUES = 200_000
MOST_FAULTS = 20
SECRET_IN_FILE = "Keep secrets out of the file. Put it in a variable, and write {env: NAME}."

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_WHOLE = re.compile(r"[-+]?(0|[1-9][0-9]{0,17})")
_DECIMAL = re.compile(r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))([eE][-+]?[0-9]+)?")
_TOO_DEEP = f"This is nested deeper than {limits.JSON_DEPTH} levels"


class _Composer(yaml.BaseLoader):
    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        if getattr(event, "tag", None):
            raise _refusal(event, "Tags are not read. Quote text that starts with !")
        if self.depth > limits.JSON_DEPTH:
            raise _refusal(event, _TOO_DEEP)
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node


class Source:
    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self._lines: dict[Place, int] = {}
        self._values = 0
        if found := credentials.find(text):
            line = len(f"{text[: found[0].start]}.".splitlines())
            raise Invalid(f"{name}:{line}: This looks like a credential. {SECRET_IN_FILE}")
        try:
            root = yaml.compose(text, _Composer)
            if root is None:
                raise Invalid(f"{name} is empty.")
            self.value = self._plain(root, ())
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            hint = " The file has no-break spaces, which YAML takes for letters." * ("\xa0" in text)
            raise Invalid(f"{name}:{line}: {_in_words(error)}.{hint}") from None
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            raise Invalid(f"{name}:{line}: YAML allows no control character.") from None
        except (ValueError, OverflowError):
            raise Invalid(f"{name} has a \\U escape that is no character.") from None

    def refusal(self, faults: Iterable[Fault]) -> Invalid:
        found = sorted(faults, key=lambda fault: self._line(fault[0]))
        lines = [
            f"{self.name}:{self._line(place)}: {_dotted(place)}{what}"
            for place, what in found[:MOST_FAULTS]
        ]
        more = [f"There are {len(found) - MOST_FAULTS} more."] if found[MOST_FAULTS:] else []
        return Invalid("\n".join([*lines, *more]))

    def _line(self, place: Place) -> int:
        """For what is missing, the line of what should hold it."""
        return self._lines.get(place) or (self._line(place[:-1]) if place else 1)

    def _plain(self, node: yaml.Node, place: Place, depth: int = 0) -> Any:
        self._values += 1
        if self._values > MOST_VALUES:
            raise _refusal(node, f"The file has more than {MOST_VALUES:,} values")
        if depth > limits.JSON_DEPTH:
            raise _refusal(node, _TOO_DEEP)
        if isinstance(node, yaml.ScalarNode):
            return _scalar(node)
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, place, depth)
        for at, item in enumerate(node.value):
            self._lines[*place, at] = item.start_mark.line + 1
        return [self._plain(item, (*place, at), depth + 1) for at, item in enumerate(node.value)]

    def _mapping(self, node: yaml.Node, place: Place, depth: int) -> dict[str, Any]:
        own: dict[str, tuple[int, yaml.Node]] = {}
        for key, item in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise _refusal(key, "A key must be text")
            if (name := _text(key)) in own:
                raise _refusal(key, f"The key {name[:80]!r} is already on line {own[name][0]}")
            own[name] = key.start_mark.line + 1, item
        values: dict[str, Any] = {}
        if merge := own.pop("<<", None):
            shared = merge[1].value if isinstance(merge[1], yaml.SequenceNode) else [merge[1]]
            for each in reversed(shared):
                if not isinstance(each, yaml.MappingNode):
                    raise _refusal(each, "<< takes a mapping, or a list of mappings")
                values |= self._plain(each, place, depth + 1)
        for name, (line, item) in own.items():
            self._lines[*place, name] = line
            values[name] = self._plain(item, (*place, name), depth + 1)
        return values


def _scalar(node: yaml.ScalarNode) -> Any:
    text = _text(node)
    if node.style:
        return text
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _WHOLE.fullmatch(text):
        return int(text)
    return float(text) if _DECIMAL.fullmatch(text) and math.isfinite(float(text)) else text


def _text(node: yaml.ScalarNode) -> str:
    # JSON, which is YAML too, writes an emoji as a pair of escapes.
    text: str = node.value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    if UNSTORABLE.search(text):
        raise _refusal(node, "This has a NUL character, or half of a Unicode pair")
    return text


def _refusal(at: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=at.start_mark)


def _in_words(error: yaml.MarkedYAMLError) -> str:
    if type(error) is yaml.MarkedYAMLError:
        return str(error.problem)
    if "'\\t'" in str(error.problem):
        return "YAML takes spaces here, and not a tab"
    return f"This is not valid YAML: {', '.join(filter(None, [error.context, error.problem]))}"


def _dotted(place: Place) -> str:
    steps = (
        f"[{step}]" if isinstance(step, int) else f".{repr(step[:80])[1:-1]}" for step in place
    )
    return "".join(steps).removeprefix(".") + ": " * bool(place)
