from django import template

from governance.compliance.rights import selectors
from memory.workspaces.actors import Actor

register = template.Library()


@register.filter
def urgent_count(actor: Actor) -> int:
    return selectors.urgent(actor).count()
