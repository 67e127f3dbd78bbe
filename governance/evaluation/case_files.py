"""Files of test cases. They are read from CSV, JSON and YAML, as people really save them."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import PurePath
from typing import Any

import yaml

from memory import limits
from memory.errors import Invalid, TooLarge
from memory.formats import tabular
from memory.formats.encodings import assumption
from memory.formats.tabular import squeezed

EXPECTATIONS = ("must_say", "must_not_say", "must_remember", "must_not_remember")
_SPELLINGS = {
    "input": "input prompt question query message userinput usermessage",
    "must_say": "mustsay expected expect expectedoutput expectedanswer expectedresponse answer "
    "expectedbehaviour expectedbehavior contains mustcontain mustinclude",
    "must_not_say": "mustnotsay notcontains mustnotcontain mustnotinclude forbidden",
    "must_remember": "mustremember expectedmemory expectedwrites sideeffects expectedsideeffects "
    "expectedmemorysideeffects",
    "must_not_remember": "mustnotremember forbiddenwrites",
    "held_out": "heldout holdout hidden isheldout split",
}
_FIELDS = {word: name for name, words in _SPELLINGS.items() for word in words.split()}
_YES = "yes y true t 1 1.0 x on ja oui si sí wahr vrai verdadero ✓ ✔ heldout holdout test"
_NO = "no n false f 0 0.0 off nein non falsch faux falso - open train dev"
_FLAGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)

Row = tuple[str, Sequence[tuple[str, Any]]]


@dataclass(frozen=True)
class CaseDraft:
    input: str
    #: Phrases, one a line, under the names of EXPECTATIONS.
    expectations: Mapping[str, str]
    #: None where the file does not say.
    held_out: bool | None = None
    where: str = "The case"


@dataclass
class CaseFile:
    cases: list[CaseDraft] = field(default_factory=list)
    #: The columns or keys that mean nothing here.
    ignored: set[str] = field(default_factory=set)
    warning: str = ""


def read(name: str, data: bytes) -> CaseFile:
    if len(data) > limits.FILE_BYTES:
        raise TooLarge(f"{name} is over {limits.FILE_BYTES // limits.MIB} MiB.")
    text, encoding = tabular.text_of(data, name)
    found = CaseFile(warning=assumption(encoding, name))
    try:
        for where, pairs in _rows(name, text):
            if len(found.cases) == limits.GOLDEN_CASES:
                raise TooLarge(f"An agent has at most {limits.GOLDEN_CASES} test cases.")
            found.cases.append(_case(where, pairs, found.ignored))
    except RecursionError:
        raise Invalid(f"{name} is nested too deeply.") from None
    if not found.cases:
        raise Invalid(f"{name} has no cases.")
    return found


def written(cases: Iterable[CaseDraft]) -> str:
    """JSON Lines, which ``read`` takes back unchanged, and in which nothing is a formula."""
    rows = (
        {"input": case.input}
        | {name: case.expectations[name].splitlines() for name in EXPECTATIONS}
        | {"held_out": case.held_out}
        for case in cases
    )
    return "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows)


def _rows(name: str, text: str) -> Iterator[Row]:
    suffix = PurePath(name).suffix.lower()
    if suffix in (".yaml", ".yml"):
        return _yaml(text)
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r"\s*(\[\s*)?\{", text):
        return _json(text)
    is_yaml = suffix not in (".csv", ".tsv") and re.search(r"(?m)^ *- +\w+:", text)
    return _yaml(text) if is_yaml else _table(text)


def _table(text: str) -> Iterator[Row]:
    for line, cells in tabular.table(text, _header(text)):
        if isinstance(cells, Invalid):
            raise cells
        yield f"Line {line}", [(title, word) for title, word in cells if word or _field(title)]


def _header(text: str) -> tabular.Header:
    for header in tabular.possible_headers(text):
        names = {_field(title) for title in header.titles}
        if "input" in names and names.intersection(EXPECTATIONS):
            return header
    raise Invalid(f"No header names the column input and one of {', '.join(EXPECTATIONS)}.")


def _json(text: str) -> Iterator[Row]:
    # Numbers stay as they were written: 50.10 is a phrase.
    found = tabular.json_values(text, parse_float=str, parse_int=str, object_pairs_hook=tuple)
    for line, value in found:
        if isinstance(value, Invalid):
            raise value
        yield from _listed(value, f"Line {line}")


class _Loader(yaml.BaseLoader):
    """Every scalar stays text, so `no` and `50.10` are phrases. A mapping is a tuple of pairs."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        own = self.construct_pairs(node, deep=True)
        if not all(isinstance(key, str) for key, _ in own):
            raise yaml.MarkedYAMLError(problem="a key is not text", problem_mark=node.start_mark)
        shared = [value for key, value in own if key == "<<"]
        merged = {
            key: value
            for each in shared
            for source in reversed(each if isinstance(each, list) else [each])
            if isinstance(source, tuple)
            for key, value in source
        }
        pairs = [pair for pair in own if pair[0] != "<<"]
        return (*pairs, *((key, merged[key]) for key in merged.keys() - dict(pairs).keys()))

    def construct_scalar(self, node: Any) -> Any:
        return "" if node.style is None and node.value in ("~", "null") else node.value


def _yaml(text: str) -> Iterator[Row]:
    try:
        documents = list(yaml.load_all(text, _Loader))
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        place = f"Line {mark.line + 1}" if mark else "The file"
        raise Invalid(f"{place} is not valid YAML: {problem or 'a control character'}.") from None
    for number, document in enumerate(filter(None, documents), 1):
        yield from _listed(document, f"Document {number}")


def _listed(value: Any, where: str) -> Iterator[Row]:
    if isinstance(value, tuple) and not any(_field(key) == "input" for key, _ in value):
        lists = [item for key, item in value if key.lower() in ("cases", "tests", "examples")]
        value = lists[0] if len(lists) == 1 else value
    is_list = isinstance(value, list)
    for number, item in enumerate(value if is_list else [value], 1):
        place = f"Case {number}" if is_list else where
        if not isinstance(item, tuple):
            raise Invalid(f"{place} must have named fields, such as input and must_say.")
        yield place, item


def _case(where: str, pairs: Sequence[tuple[str, Any]], ignored: set[str]) -> CaseDraft:
    values: dict[str, list[Any]] = {name: [] for name in _SPELLINGS}
    for title, value in pairs:
        if name := _field(title):
            values[name].append(value)
        elif title not in ignored:
            # Passing over a mistyped held_out would show agents what they must not see.
            if close := get_close_matches(squeezed(title)[:50], _FIELDS, 1, 0.85):
                raise Invalid(f"{where} has {title[:50]!r}. Did you mean {_FIELDS[close[0]]}?")
            ignored.add(title)
    match values["input"]:
        case [str(text)] if text.strip():
            expected = {name: _phrases(where, name, values[name]) for name in EXPECTATIONS}
            return CaseDraft(text.strip(), expected, _flag(where, values["held_out"]), where)
    raise Invalid(f"{where} needs one input, as text.")


def _phrases(where: str, name: str, values: list[Any]) -> str:
    phrases: list[Any] = []
    for value in values:
        if isinstance(value, str) and re.fullmatch(r"(?s)\[\s*(['\"].*['\"]\s*)?\]", value):
            # A list in one cell, as JSON and pandas write it.
            try:
                value = yaml.load(value, _Loader)
            except yaml.YAMLError:
                raise Invalid(f"{where}: {name} looks like a list, but is not one.") from None
        phrases += value if isinstance(value, list) else [] if value is None else [value]
    if not all(isinstance(phrase, str) for phrase in phrases):
        raise Invalid(f"{where}: {name} must be a phrase, or a list of phrases.")
    if sum(map(len, phrases)) > limits.NOTE_CHARACTERS:
        raise TooLarge(f"{where}: {name} is over {limits.NOTE_CHARACTERS:,} characters.")
    return "\n".join(phrases)


def _flag(where: str, values: list[Any]) -> bool | None:
    words = {
        str(value).lower() if isinstance(value, str | bool) else "?"
        for value in values
        if value not in (None, "")
    }
    flags = {_FLAGS.get(word.strip(), _FLAGS.get(squeezed(word))) for word in words}
    if None in flags or len(flags) > 1:
        raise Invalid(f"{where}: held_out must be yes or no.")
    return next(iter(flags), None)


def _field(title: str) -> str:
    """Columns may be numbered, as in must_say_2."""
    return _FIELDS.get(squeezed(title).rstrip("0123456789"), "")
