"""Stored fields and JSON as labelled lines, for an officer's preview and the person's report."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.text import capfirst

_LABELS = {
    "text": "",
    "body": "",
    "blob": "File",
    "data": "File",
    "detail": "What was found",
    "external_id": "Customer id",
    "figures": "Quoted in its results",
    "key": "Filed under",
    "message": "What was found",
    "metadata": "Details kept with it",
    "origin": "Where it came from",
    "path": "File name",
    "query": "Asked",
    "rationale": "The reason given",
    "scratchpad": "Its working notes",
    "summary": "Its summary",
    "thread": "Conversation",
}
_SPEAKERS = {
    "assistant": "The agent",
    "ai": "The agent",
    "system": "The agent's instructions",
    "tool": "Another program",
}


def lines(values: Mapping[str, Any], *, user: str) -> Iterator[tuple[str, str]]:
    """A label and a text for each field or message. ``user`` is what the user is called."""
    for name, value in values.items():
        if name == "window" and isinstance(value, list):
            yield from (_message(each, user) for each in value)
        elif text := plain(value):
            yield _LABELS.get(name, label(name)), text


def label(key: str) -> str:
    return str(capfirst(key.replace("_", " ")))


def plain(value: object) -> str:
    match value:
        case {"type": "text", "text": str(text), **rest} if not rest:
            return text
        case {"role": str(role), "content": content, **rest} if not rest:
            return f"{_SPEAKERS.get(role, label(role))}: {plain(content)}"
        case dict():
            return "; ".join(
                f"{key.replace('_', ' ')}: {plain(each)}" for key, each in value.items()
            )
        case list():
            return "\n".join(map(plain, value))
        case bool() | None:
            return {True: "yes", False: "no", None: "nothing"}[value]
    return str(value)


def _message(message: object, user: str) -> tuple[str, str]:
    if not (isinstance(message, dict) and "content" in message):
        return "", plain(message)
    role = str(message.get("role", ""))
    rest = {key: each for key, each in message.items() if key not in ("role", "content")}
    speaker = user if role in ("user", "human") else _SPEAKERS.get(role, label(role))
    return speaker, plain([message["content"], *([rest] if rest else [])])
