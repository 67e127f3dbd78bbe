"""Events as people read them. The words are chosen now, since the log stores only ids."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from audit.log import EVENT_TYPES
from audit.models import Event
from governance.compliance.activity.lines import Line
from governance.compliance.activity.names import Name, names_of, prefix_of
from memory.workspaces.actors import Actor, Via

_CHANNELS: dict[str, str] = {
    Via.BROWSER: "in the browser",
    Via.TOKEN: "by token",
    Via.KEY: "by key",
    Via.COMMAND: "by command",
    Via.JOB: "in a job",
    Via.SAMPLE: "as sample data",
}
#: Longer values are digests, which are for the log's verifier and not for people.
_LONGEST_FACT = 40
_MOST_VALUES = 10
#: How an erasure names a row that has only a number, which tells a reader nothing.
_ROW_KEY = re.compile(r"[a-z]+_\d+")
#: The log keeps its released names, for kinds of event and for their details.
_PLAIN_WORDS = {
    "arm": "group",
    "baseline": "signed-off version",
    "batch": "bulk approval",
    "case": "test case",
    "drill": "planted proposal",
    "epoch": "backups restored",
    "forge": "code host",
    "guard": "early stop",
    "request": "privacy request",
    "subject": "person",
    "subjects": "people",
    "verifier": "check",
}


class Fact(NamedTuple):
    label: str
    values: list[Name]
    more: int


class Sentence(NamedTuple):
    event: Event
    actor: Name
    phrase: str
    target: Name
    facts: list[Fact]
    channel: str


def in_plain_words(name: str) -> str:
    return " ".join(_PLAIN_WORDS.get(word, word) for word in name.split("_"))


def sentences(actor: Actor, lines: Sequence[Line]) -> list[Sentence]:
    shown = (event for line in lines for event in line.events[:_MOST_VALUES])
    names = names_of(actor, (each for event in shown for each in _ids_in(event)))
    return [_sentence(line, names) for line in lines]


def _sentence(line: Line, names: Mapping[str, Name]) -> Sentence:
    event, count = line.events[0], len(line.events)
    target, facts = names.get(event.target, Name(event.target)), list(_facts(event, names))
    if count > 1:
        some = [names.get(each.target, Name(each.target)) for each in line.events[:_MOST_VALUES]]
        target, facts = Name(f"{count:,} people"), [Fact("people", some, count - len(some))]
    return Sentence(
        event,
        names.get(event.actor, Name(event.actor)),
        EVENT_TYPES[event.name].phrase if event.name in EVENT_TYPES else event.name,
        target,
        facts,
        _CHANNELS.get(event.via, event.via),
    )


def _ids_in(event: Event) -> Iterator[str]:
    yield from (event.actor, event.target)
    for value in event.data.values():
        yield from (each for each in _listed(value)[:_MOST_VALUES] if isinstance(each, str))


def _facts(event: Event, names: Mapping[str, Name]) -> Iterator[Fact]:
    # Sorted, as PostgreSQL does not keep the order of keys.
    for key, value in sorted(event.data.items()):
        values = _listed(value)
        if shown := [name for each in values[:_MOST_VALUES] if (name := _shown(each, names))]:
            yield Fact(in_plain_words(key), shown, len(values[_MOST_VALUES:]))


def _shown(value: object, names: Mapping[str, Name]) -> Name | None:
    match value:
        case bool():
            return Name("yes" if value else "no")
        case int():
            return Name(f"{value:,}")
        case str() if prefix_of(value):
            return names.get(value)
        case str() if _ROW_KEY.fullmatch(value):
            return None
        case str() if 0 < len(value) <= _LONGEST_FACT:
            return Name(value)
    return None


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]
