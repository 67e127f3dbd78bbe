from datetime import date

from django.http import HttpResponse
from django.shortcuts import render

from audit.log import EVENT_TYPES
from audit.models import Event
from governance.compliance.activity import selectors
from governance.compliance.activity.names import names_of
from governance.compliance.activity.sentences import sentences
from memory.documents import selectors as documents
from memory.errors import Invalid
from memory.web.pagination import Page
from memory.workspaces import selectors as people
from memory.workspaces.pages.base import PageRequest, page

_FILTERS = ("q", "actor", "kind", "document", "since", "until")


@page()
def activity(request: PageRequest) -> HttpResponse:
    query = {key: request.GET.get(key, "") for key in _FILTERS}
    found = selectors.matching_events(
        request.actor,
        words=query["q"],
        by=query["actor"],
        kind=query["kind"],
        document=query["document"],
        since=_day(query["since"]),
        until=_day(query["until"]),
    )
    listed = Page.of(request, found)
    context = {
        "page": listed,
        "sentences": sentences(request.actor, listed.rows),
        "is_filtered": any(query.values()),
    }
    return render(request, "activity/index.html", context | _choices(request, listed))


def _choices(request: PageRequest, listed: Page[Event]) -> dict[str, object]:
    actor, query = request.actor, request.GET
    actors = {
        **dict(people.members(actor).values_list("user", "user__username")),
        **dict(people.agents(actor).values_list("id", "name")),
        **people.UNNAMED_ACTORS,
    }
    # There may be a core block for each of thousands of subjects.
    general = documents.documents(actor, with_retired=True).filter(subject=None)
    named = {
        key: f"{name} ({owner})" if owner else name
        for key, name, owner in general.order_by("name").values_list("id", "name", "owner__name")
    }
    kinds = {name.partition(".")[0]: name.partition(".")[0] for name in sorted(EVENT_TYPES)}

    # A filter that came by link stays visible, though its list would not offer it. It is named
    # only if it found events, or the address would look up people in other workspaces.
    offered = {"actor": actors, "document": named, "kind": kinds}
    extra = {key: query[key] for key in offered if query.get(key, "") not in ("", *offered[key])}
    names = names_of(actor, extra.values()) if listed.rows else {}
    for key, value in extra.items():
        offered[key][value] = names[value].text if value in names else value
    return {f"{key}_choices": list(choices.items()) for key, choices in offered.items()}


def _day(text: str) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise Invalid(f"{text[:40]!r} is not a date. Write it as YYYY-MM-DD.") from None
