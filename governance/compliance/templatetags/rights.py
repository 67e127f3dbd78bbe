from django import template

from governance.compliance.rights import selectors
from memory.text.mentions.fold import folded
from memory.text.mentions.spellings import is_name
from memory.workspaces.actors import Actor
from memory.workspaces.models import Subject

register = template.Library()


@register.filter
def urgent_count(actor: Actor) -> int:
    return selectors.urgent(actor).count()


@register.filter
def by_name(person: Subject) -> str:
    """With their customer id, since two people may share a name."""
    known = sorted(person.identifiers.all(), key=lambda each: (each.created_at, each.id))
    name = next((each.text for each in known if is_name(folded(each.text))), person.external_id)
    return name if name == person.external_id else f"{name} ({person.external_id})"
