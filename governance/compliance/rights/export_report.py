"""An exported item as the person who asked reads it: a sentence, and then the words themselves."""

from collections.abc import Iterator
from typing import Any

from django.utils.dateformat import format as as_date
from django.utils.text import capfirst, get_text_list

from governance.compliance.rights.readable import label, lines, plain
from governance.compliance.rights.scan import texts_in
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
_OURS = {
    "approved entry": "the instructions that an agent follows",
    "proposed entry": "a proposed change to an agent's instructions",
    "run": "an agent's conversation with someone else",
    "checkpoint": "an agent's saved working state",
    "automatic check": "an automatic check of a change to an agent's instructions",
    "automatic finding": "an automatic check of a change to an agent's instructions",
    "proposal": "a proposed change to an agent's instructions",
    "reason for a proposal": "the reasons for a change to an agent's instructions",
    "reason for a decision": "our staff's review of a change to an agent's instructions",
    "reason for a waiver": "our staff's review of a change to an agent's instructions",
    "reviewer's comment": "our staff's review of a change to an agent's instructions",
    "test case for an agent": "an example with which we test an agent",
}
#: What is said in other words above, or is of use only to a program.
_SHOWN_OTHERWISE = frozenset(
    """id type why provided_by_subject part_of received_by kind status source importance score text
    body query key head predicate tail thread window rationale reason path name namespace
    step""".split()  # noqa: SIM905
)


def in_words(item: dict[str, Any], text: str) -> dict[str, Any]:
    rest = {k: v for k, v in item.items() if k not in _SHOWN_OTHERWISE and not hasattr(v, "tzinfo")}
    # A check's figures are its workings. Only where they quote the person do they tell anything.
    if (figures := rest.pop("figures", None)) and item["why"] == "mention":
        rest["figures"] = list(texts_in(figures, with_keys=False))
    conversation = {"window": item.get("window", [])}
    given = get_text_list([f"“{each}”" for each in item["received_by"]], "and")
    return {
        "opening": _opening(item),
        "lines": [*_main_text(item, text), *lines(conversation | rest, user="You")],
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
        "automatic check": "a change to the notes about you was checked automatically.",
        "document": "an agent was given a page of notes about you, to read each time.",
    }
    return capfirst(when + openings.get(noun, f"this was kept about you in {place}:"))


def _main_text(item: dict[str, Any], text: str) -> Iterator[tuple[str, str]]:
    key = item.get("key", "")
    if key.startswith(item_keys.PREFIX):
        yield "", plain(item_keys.value_in(text))
    elif text:
        yield (
            "Your question" if item.get("query") and item["why"] == "tagged" else label(key),
            text,
        )
    if "head" in item and not all(item[part] in text for part in ("head", "tail")):
        yield "", f"{item['head']} {label(item['predicate']).lower()} {item['tail']}"
    if item.get("reason", text) != text:
        yield "The reason given", item["reason"]
