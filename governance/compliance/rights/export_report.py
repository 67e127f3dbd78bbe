"""An exported item as the person who asked reads it: a sentence, and then the words themselves."""

from collections.abc import Iterator
from typing import Any

from django.utils.dateformat import format as as_date
from django.utils.text import capfirst, get_text_list

from memory.records import item_keys

_SOURCES = {
    "user": "from what you said",
    "web": "from a web page",
    "tool": "from another program",
    "agent": "as its own conclusion",
    "operator": "from our staff",
}
_KINDS = {
    "episode": "noted this event",
    "fact": "noted this about you",
    "summary": "wrote this summary",
    "relation": "noted this connection",
}
_STATUSES = {
    "superseded": "It has since been replaced by a newer value.",
    "retracted": "It has since been withdrawn, and is no longer used.",
    "quarantined": "It is held back for review, and is not used.",
}
_SCORERS = {"test": "an automatic test", "human": "a person", "judge": "a language model"}
_SPEAKERS = {"user": "You", "human": "You", "assistant": "The agent", "ai": "The agent"}
_OURS = {
    "approved entry": "an agent's standing instructions",
    "proposed entry": "a proposed change to an agent's instructions",
    "run": "an agent's conversation with someone else",
    "checkpoint": "an agent's saved working state",
}
#: What is said in other words above, or is of use only to a program.
_SHOWN_OTHERWISE = frozenset(
    """id type why provided_by_subject part_of received_by kind status source importance score text
    body query key head predicate tail thread window rationale reason path name namespace
    step""".split()  # noqa: SIM905
)
_LABELS = {
    "metadata": "Details kept with it",
    "origin": "Where it came from",
    "scratchpad": "Its working notes",
    "summary": "Its summary",
    "data": "File",
    "blob": "File",
}


def in_words(item: dict[str, Any], text: str) -> dict[str, Any]:
    said = [*_main_text(item, text), *map(_message, item.get("window", ()))]
    rest = {k: v for k, v in item.items() if k not in _SHOWN_OTHERWISE and not hasattr(v, "tzinfo")}
    given = get_text_list([f"“{each}”" for each in item["received_by"]], "and")
    return {
        "opening": _opening(item),
        "lines": said
        + [(_LABELS.get(k) or _label(k), _plain(v)) for k, v in rest.items() if v != ""],
        "closing": " ".join(
            filter(
                None,
                [_STATUSES.get(item.get("status", "")), given and f"It was available to {given}."],
            )
        ),
    }


def _opening(item: dict[str, Any]) -> str:
    moment = item.get("created_at") or item.get("reported_at")
    when, noun = f"On {as_date(moment, 'j F Y')}, " if moment else "", item["type"]
    place = _OURS.get(
        noun,
        "an agent's notes on something else" if noun == "record" else "our own files",
    )
    if item["why"] == "mention":
        return capfirst(f"{when}you were mentioned in {place}. These are the sentences about you:")
    if item["why"] == "derived":
        return capfirst(f"{when}this was drawn from your data, for {place}:")
    if noun == "record":
        source = _SOURCES.get(item.get("source", ""))
        return capfirst(f"{when}an agent {_KINDS[item['kind']]}{f', {source}' if source else ''}:")
    if "score" in item:
        by = _SCORERS.get(item.get("source", ""), "a measurement")
        return capfirst(f"{when}{by} scored an agent's work for you at {item['score']:.0%}.")
    openings = {
        "run": "an agent did a piece of work for you.",
        "checkpoint": "an agent saved the state of its work for you.",
        "thread part": "that saved state was filed as a step of a conversation.",
        "document": "an agent was given a page of standing notes about you.",
    }
    return capfirst(when + openings.get(noun, f"this was kept about you in {place}:"))


def _main_text(item: dict[str, Any], text: str) -> Iterator[tuple[str, str]]:
    key = item.get("key", "")
    if key.startswith(item_keys.PREFIX):
        yield "", _plain(item_keys.value_in(text))
    elif text:
        yield (
            "Your question" if item.get("query") and item["why"] == "tagged" else _label(key),
            text,
        )
    if "head" in item and not all(item[part] in text for part in ("head", "tail")):
        yield "", f"{item['head']} {_label(item['predicate']).lower()} {item['tail']}"
    if item.get("reason", text) != text:
        yield "The reason given", item["reason"]


def _message(message: Any) -> tuple[str, str]:
    if not (isinstance(message, dict) and "content" in message):
        return "", _plain(message)
    role = str(message.get("role", ""))
    rest = {key: each for key, each in message.items() if key not in ("role", "content")}
    return _SPEAKERS.get(role, _label(role)), _plain(
        [message["content"], *([rest] if rest else [])]
    )


def _label(key: str) -> str:
    return str(capfirst(key.replace("_", " ")))


def _plain(value: object) -> str:
    match value:
        case dict():
            return "; ".join(
                f"{key.replace('_', ' ')}: {_plain(each)}" for key, each in value.items()
            )
        case list():
            return "\n".join(map(_plain, value))
        case bool() | None:
            return {True: "yes", False: "no", None: "nothing"}[value]
    return str(value)
