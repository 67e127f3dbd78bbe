from django import template

from governance.onboarding import selectors
from memory.workspaces.actors import Actor

register = template.Library()


@register.filter
def unfinished_checklist(actor: Actor) -> list[selectors.Step]:
    """Empty for whoever cannot take its steps, has taken them all, or has hidden it."""
    member = actor.member
    if not (member and actor.is_admin) or member.hides_checklist or actor.workspace.is_sample:
        return []
    steps = selectors.checklist(actor)
    return steps if next_step(steps) else []


@register.filter
def next_step(steps: list[selectors.Step]) -> selectors.Step | None:
    return next((step for step in steps if not step.is_done), None)
