from collections.abc import Sequence

from django import template

from governance.proposals.models import Check
from governance.proposals.pages.results import Results

register = template.Library()


@register.simple_tag
def results_of(checks: Sequence[Check]) -> Results:
    return Results(checks)


@register.filter
def spaced(word: str) -> str:
    return word.replace("_", " ").capitalize()
