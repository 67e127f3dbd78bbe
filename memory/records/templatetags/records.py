import json

from django import template

from memory.records import selectors
from memory.workspaces.actors import Actor

register = template.Library()


@register.filter
def quarantined_count(actor: Actor) -> int:
    return selectors.quarantined(actor).count()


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
def as_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)
