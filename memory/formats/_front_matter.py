"""The front matter of SKILL.md, read as tolerantly as agents read it."""

import math
import re
from typing import Any, NamedTuple

import yaml

from memory import limits
from memory.formats.markdown import front_matter_span, to_lf
from memory.formats.storable import UNSTORABLE

_LONGEST_YAML = 32_000
_FIELD = re.compile(r"([\w-]+)[ \t]*:(.*)")
_BLOCK_SCALAR = re.compile(r"[|>][-+0-9]{0,2}")


class FrontMatter(NamedTuple):
    """``text[start:end]`` is the block with its dashes. ``problem`` is empty for strict YAML."""

    fields: dict[str, Any]
    problem: str
    start: int
    end: int


class _NotPlainYaml(Exception):
    pass


class _Loader(yaml.SafeLoader):
    """Gives only what JSON can hold, and nothing larger or deeper than its source."""

    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise _NotPlainYaml("a value starts with *, which makes it an alias")
        if self.depth > limits.JSON_DEPTH:
            raise _NotPlainYaml("it is nested too deeply")
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def construct_scalar(self, node: Any) -> Any:
        value = super().construct_scalar(node)
        # Escapes in quotes can spell these. JSON writers spell emoji as two surrogates.
        if UNSTORABLE.search(value := _join_surrogates(str(value))):
            raise _NotPlainYaml("it escapes a character that cannot be stored")
        return value

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        fields = {}
        for key_node, value_node in node.value:
            key = self.construct_scalar(key_node)
            if key in fields:
                raise _NotPlainYaml(f"the field {key[:40]!r} appears twice")
            fields[key] = self.construct_object(value_node, deep=True)
        return fields

    def construct_number(self, node: Any) -> Any:
        number = yaml.SafeLoader.yaml_constructors[node.tag](self, node)
        if not math.isfinite(number):
            raise _NotPlainYaml("a number is not finite")
        return number


for _tag in ("int", "float"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _Loader.construct_number)
for _tag in ("timestamp", "binary", "value", "merge"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _Loader.construct_scalar)
_Loader.add_constructor("tag:yaml.org,2002:set", _Loader.construct_mapping)


def front_matter(text: str) -> FrontMatter:
    mark = int(text.startswith("\ufeff"))
    span = front_matter_span(text[mark:])
    if span is None:
        unclosed = to_lf(text[mark:]).lstrip().partition("\n")[0].rstrip() == "---"
        problem = "The front matter is never closed. End it with a line of ---." if unclosed else ""
        return FrontMatter({}, problem, 0, 0)
    start, end = span[0] + mark, span[1] + mark
    lines = to_lf(text[start:end]).split("\n")[1:-1]
    try:
        return FrontMatter(_strict("\n".join(lines) + "\n"), "", start, end)
    except _NotPlainYaml as cause:
        problem = (
            f"The front matter is not strict YAML ({cause}), so it was read line by line. "
            "Write each field as key: value, and quote values that hold punctuation."
        )
        return FrontMatter(_line_by_line(lines), problem, start, end)


def _strict(source: str) -> dict[str, Any]:
    if len(source) > _LONGEST_YAML:
        raise _NotPlainYaml("it is too long")
    try:
        fields = yaml.load(source, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 2 if error.problem_mark else 2
        raise _NotPlainYaml(f"see its line {line}") from None
    except (
        yaml.YAMLError,
        # PyYAML lets these escape on odd numbers and tags, and recurses on runs of brackets.
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ):
        raise _NotPlainYaml("a value cannot be read") from None
    if fields is not None and not isinstance(fields, dict):
        raise _NotPlainYaml("it is not a set of fields")
    return fields or {}


def _line_by_line(lines: list[str]) -> dict[str, Any]:
    parts: dict[str, list[str]] = {}
    current: list[str] = []
    for line in lines:
        if field := _FIELD.fullmatch(line):
            value = field[2].strip()
            current = parts[field[1]] = [] if _BLOCK_SCALAR.fullmatch(value) else [value]
        elif not line.startswith("#"):
            current.append(line.strip())
    return {key: _unquoted(" ".join(filter(None, value))) for key, value in parts.items()}


def _unquoted(value: str) -> str:
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"" else value


def _join_surrogates(text: str) -> str:
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
