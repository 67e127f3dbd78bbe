"""The small parts that pages are made of. They need no ``{% load %}``."""

from datetime import datetime

from django import template
from django.template import Context
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from memory.formats.constraints import carried_by
from memory.web.highlight import MarkedText
from memory.web.images import image_type

register = template.Library()

#: Every state has an icon as well as a colour.
_TONES = {
    ("good", "check"): "applied approve approved passed met active live completed contained kept "
    "returned",
    ("bad", "cross"): "blocked block failed rejected reject revoked suspended",
    ("bad", "alert"): "errored",
    ("warn", "alert"): "warned warn conflicted changes_requested request_changes quarantined held "
    "awaiting",
    ("warn", "check"): "overridden",
    ("info", "clock"): "checking pending running purging containing lifting returning "
    "awaiting_merge",
    ("info", "info"): "note",
    ("plain", "circle"): "unmet open",
}
_TONE_OF = {state: tone for tone, states in _TONES.items() for state in states.split()}
_UNITS = (("d", 86400), ("h", 3600), ("min", 60))


@register.simple_tag(takes_context=True)
def wurl(context: Context, name: str, *arguments: object) -> str:
    """The address of a page in the current workspace."""
    return reverse(name, args=[context["workspace"].slug, *arguments])


@register.simple_tag(takes_context=True)
def tab(context: Context, name: str, *arguments: object) -> SafeString:
    """The attributes of a link to a page, which is marked while it is the one shown."""
    return _link(wurl(context, name, *arguments), _page_name(context) == name)


@register.simple_tag(takes_context=True)
def section(context: Context, name: str, *within: str) -> SafeString:
    """The same, marked also on pages whose names start with any of ``within``."""
    return _link(wurl(context, name), _page_name(context).startswith((name, *within)))


@register.simple_block_tag(takes_context=True)
def postform(
    context: Context, content: SafeString, name: str, *arguments: object, **attributes: str
) -> SafeString:
    """A form that htmx posts to a page of the current workspace.

    The view answers with ``done()`` or a refusal. With ``hx_target``, it answers with a fragment.
    """
    swap = "innerHTML" if "hx_target" in attributes else "none"
    return format_html(
        '<form method="post" action="{0}" hx-post="{0}" hx-swap="{1}" hx-sync="this:drop"{2}>'
        '<input type="hidden" name="csrfmiddlewaretoken" value="{3}">{4}</form>',
        wurl(context, name, *arguments),
        swap,
        format_html_join("", ' {}="{}"', ((k.replace("_", "-"), v) for k, v in attributes.items())),
        context["csrf_token"],
        content,
    )


@register.simple_tag
def icon(name: str, tone: str = "") -> SafeString:
    return format_html(
        '<svg class="icon {}" aria-hidden="true"><use href="{}#{}"></use></svg>',
        tone,
        static("icons.svg"),
        name,
    )


@register.simple_tag
def state_icon(state: str) -> SafeString:
    """An icon, with the state's name for those who cannot see it."""
    tone, name = _TONE_OF.get(state, ("plain", "skip"))
    return format_html('{}<span class="sr-only">{}:</span>', icon(name, tone), _words(state))


@register.simple_tag
def pill(state: str, label: str = "") -> SafeString:
    tone, name = _TONE_OF.get(state, ("plain", "skip"))
    return format_html(
        '<span class="pill {}">{}{}</span>', tone, icon(name), label or _words(state)
    )


@register.simple_tag
def when(moment: datetime) -> SafeString:
    seconds = (timezone.now() - moment).total_seconds()
    text = moment.strftime("%d %b %Y").lstrip("0")
    if 0 <= seconds < 60:
        text = "just now"
    elif 0 <= seconds < 30 * 86400:
        text = f"{duration_since(moment)} ago"
    return format_html(
        '<time datetime="{}" title="{}">{}</time>',
        moment.isoformat(timespec="seconds"),
        moment.strftime("%Y-%m-%d %H:%M:%S UTC"),
        text,
    )


@register.filter
def duration_since(moment: datetime) -> str:
    seconds = int((timezone.now() - moment).total_seconds())
    return next((f"{seconds // size} {unit}" for unit, size in _UNITS if seconds >= size), "<1 min")


@register.filter
def inert(text: str) -> SafeString:
    """Text that anyone may have written: escaped, with its invisible characters shown."""
    return MarkedText(str(text)).html()


@register.filter
def constraints(text: str) -> list[str]:
    return [each.source for each in carried_by(text)]


@register.filter
def is_picture(data: bytes) -> bool:
    return bool(image_type(data))


@register.filter
def named(key: str, names: dict[str, object]) -> object:
    return names.get(key, "")


@register.filter
def rows_for(text: str) -> int:
    """The height of a textarea for this text."""
    return min(max(text.count("\n") + len(text) // 400 + 3, 4), 30)


def _link(address: str, is_current: bool) -> SafeString:
    return format_html('href="{}" aria-current="page"' if is_current else 'href="{}"', address)


def _page_name(context: Context) -> str:
    return str(context["request"].resolver_match.url_name)


def _words(state: str) -> str:
    return state.replace("_", " ").capitalize()
