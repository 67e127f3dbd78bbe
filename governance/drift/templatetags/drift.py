from django import template

from governance.drift.alarms import selectors, sentences
from memory.workspaces.actors import Actor

register = template.Library()
register.filter("sentence", sentences.sentence)
register.simple_tag(selectors.against, name="alarm_against")


@register.filter
def open_alarm_count(actor: Actor) -> int:
    return selectors.unanswered(actor).count()


@register.filter
def signed(value: float) -> str:
    return f"{value:+z.2f}".replace("-", "\N{MINUS SIGN}")


@register.filter
def points(share: float) -> str:
    """Out of 100, as a trial's guards are."""
    return f"{100 * share:.1f}"


@register.filter
def signed_points(share: float) -> str:
    return f"{100 * share:+z.1f}".replace("-", "\N{MINUS SIGN}")


@register.filter
def on_effect_axis(value: float) -> str:
    """Where an effect from -1 to 1 lies across a drawing."""
    return f"{50 + 48 * value:.1f}%"
