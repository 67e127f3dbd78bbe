from django import template

from governance.incidents import selectors
from governance.incidents.rules import Rule
from memory.documents.diffs import Row, rows_between
from memory.formats.entries import Kind
from memory.workspaces.actors import Actor

register = template.Library()


@register.filter
def waiting_incidents(actor: Actor) -> int:
    return len(selectors.waiting(actor)) if actor.sees_everything else 0


@register.filter
def change_rows(rule: Rule) -> list[Row]:
    """From its earlier wording to today's or, once it is gone, to the last that is of interest."""
    later = rule.live or rule.reached
    old, new = ([each] if each else [] for each in (rule.earlier, later))
    return rows_between(Kind(rule.document.kind), old, new)
