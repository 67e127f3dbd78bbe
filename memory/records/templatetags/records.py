import json

from django import template

from memory.records import selectors
from memory.records.models import Hold, Record
from memory.workspaces.actors import Actor

register = template.Library()


@register.filter
def quarantined_count(actor: Actor) -> int:
    return selectors.quarantined(actor).count()


@register.filter
def why_held(record: Record) -> str:
    """The API's reason names its field ``subject``, which pages do not."""
    if record.hold == Hold.NO_SUBJECT:
        return "It is not stored under one person, so every user's runs would see it."
    return record.get_hold_display()


@register.filter
def as_sum(parts: dict[str, float]) -> str:
    """A score with the parts that count, the largest first."""
    largest_first = sorted(parts.items(), key=lambda part: -part[1])
    shown = " + ".join(f"{name} {part:.2f}" for name, part in largest_first if part >= 0.005)
    return f"{sum(parts.values()):.2f}" + (f": {shown}" if shown else "")


@register.filter
def part(text: str, span: slice) -> str:
    return text[span]


@register.filter
def as_message(message: object) -> tuple[str, str]:
    """Who spoke and what they said. Anything but a plain message is shown whole."""
    match message:
        case {"role": str(role), "content": str(content), **rest} if not rest:
            return role, content
    return "", as_json(message)


@register.filter
def as_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)
