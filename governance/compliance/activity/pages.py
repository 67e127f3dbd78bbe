"""The Activity list. Reading it logs no look, or each reading would add to what it lists."""

from typing import Any

from django.http import HttpResponse, QueryDict
from django.shortcuts import render

from audit.log import EVENT_TYPES
from governance.compliance.activity import selectors
from governance.compliance.activity.forms import FilterForm
from governance.compliance.activity.lines import LinePage
from governance.compliance.activity.names import names_of, prefix_of
from governance.compliance.activity.scan import Scan
from governance.compliance.activity.sentences import in_plain_words, sentences
from memory.documents import selectors as documents
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.pages.base import page
from memory.workspaces.pages.private_search import TOKEN, SearchRequest, private_search

_FILTERS = ("subject", "actor", "kind", "document", "since", "until")


@page("GET", "POST")
@private_search("q")
def activity(request: SearchRequest) -> HttpResponse:
    form = FilterForm(request.search.dict())
    if not form.is_valid():
        _offer_choices(request.actor, form, has_events=False)
        return render(request, "activity/index.html", {"form": form}, status=400)
    query = _query(request, form)
    context = _results(request.actor, form.cleaned_data)
    _offer_choices(request.actor, form, has_events=bool(context["sentences"]))
    return render(request, "activity/index.html", context | {"form": form, "query": query})


def _query(request: SearchRequest, form: FilterForm) -> QueryDict:
    """The search and its filters, for links to other pages of the same list."""
    query = QueryDict(mutable=True)
    if token := request.GET.get(TOKEN):
        query[TOKEN] = token
    query.update({key: str(value) for key in _FILTERS if (value := form.cleaned_data[key])})
    return query


def _results(actor: Actor, given: dict[str, Any]) -> dict[str, object]:
    about = selectors.subject(actor, given["subject"]) if given["subject"] else None
    search = selectors.search(
        actor,
        words=given["q"],
        about=about,
        by=given["actor"],
        kind=given["kind"],
        document=given["document"],
        since=given["since"],
        until=given["until"],
    )
    scan = Scan(search, given["before"])
    # Someone who asks for one request's events wants to see each of them.
    listed = LinePage(scan, folds=prefix_of(given["q"]) != "cor")
    names = names_of(actor, (each.id for each in (*search.subjects, about) if each))
    return {
        "page": listed,
        "scan": scan,
        "sentences": sentences(actor, listed.lines),
        "about": names[about.id] if about else None,
        "named": [names[each.id] for each in search.subjects],
        "may_name_more": len(search.subjects) >= people.MOST_NAMED,
        "hides_routine": not any(given[key] for key in ("q", "subject", "actor", "kind")),
    }


def _offer_choices(actor: Actor, form: FilterForm, *, has_events: bool) -> None:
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
    prefixes = {name.partition(".")[0] for name in EVENT_TYPES}
    kinds = {each: in_plain_words(each) for each in sorted(prefixes, key=in_plain_words)}

    # A filter that came by link stays visible, though its list would not offer it. It is named
    # only if it found events, or the address would look up people in other workspaces.
    offered, query = {"actor": actors, "document": named, "kind": kinds}, form.data
    extra = {key: query[key] for key in offered if query.get(key, "") not in ("", *offered[key])}
    names = names_of(actor, extra.values()) if has_events else {}
    for key, value in extra.items():
        offered[key][value] = names[value].text if value in names else value
    for key, choices in offered.items():
        form.offer(key, choices)
