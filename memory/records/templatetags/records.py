import json

from django import template

from memory.records import selectors
from memory.workspaces.actors import Actor

register = template.Library()


@register.filter
def quarantined_count(actor: Actor) -> int:
    return selectors.quarantined(actor).count()


@register.filter
def as_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)
