"""The register of requests, and the page on which an officer answers one."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render

from governance.compliance.forms import RequestForm
from governance.compliance.models import (
    ACTIONABLE,
    ANSWERED,
    RequestStatus,
    RequestType,
    Why,
)
from governance.compliance.people.selectors import require_officer
from governance.compliance.rights import actions, downloads, selectors
from governance.compliance.rights.choice_form import (
    identifier_control,
    item_control,
    keep_choices,
    open_questions,
)
from governance.compliance.rights.preview import previewed
from memory.errors import Invalid
from memory.web.forms import beside, cleaned
from memory.web.pagination import Page
from memory.workspaces.pages.base import PageRequest, done, page
from memory.workspaces.pages.private_search import SearchRequest, private_search
from memory.workspaces.selectors import actor_names, subjects_named

_NOTED = {
    "identity": (actions.note_identity, "The identity check is noted."),
    "extend": (actions.extend, "Extended. Tell the person why, within the first month."),
    "refuse": (actions.refuse, "Refused. Tell the person why, and that they may complain."),
}


@page("GET", "POST")
@private_search("q", authorize=require_officer)
def register(request: SearchRequest) -> HttpResponse:
    found, query = selectors.requests(request.actor), request.search
    if query.get("tab") == "answered":
        found = found.filter(status__in=ANSWERED).order_by("-completed_at")
    else:
        found = found.exclude(status__in=ANSWERED).order_by("due_on", "id")
    if query.get("type"):
        found = found.filter(type=query.get("type"))
    if words := request.search.get("q", "").strip():
        named = Q(subject__in=subjects_named(request.actor, words))
        found = found.filter(named | Q(reference__icontains=words) | Q(id=words))
    found = found.prefetch_related("subject__identifiers")
    context = {"page": Page.of(request, found), "types": RequestType.choices}
    return render(request, "compliance/register.html", context)


@page("POST")
def add(request: PageRequest) -> HttpResponse:
    require_officer(request.actor)
    values = cleaned(RequestForm(request.POST))
    made = actions.register(
        request.actor,
        values["type"],
        values["subject"],
        values["received_on"],
        reference=values["reference"],
        identifiers=_lines(values["identifiers"]),
        may_be_new=False,
        is_new=values["new_subject"],
    )
    return done(request, made.get_absolute_url())


@page()
def detail(request: PageRequest, request_id: str) -> HttpResponse:
    found = selectors.request(request.actor, request_id)
    context = {
        "req": found,
        "is_actionable": found.status in ACTIONABLE,
        "is_moving": found.status in (RequestStatus.RUNNING, RequestStatus.PURGING),
        "known_as": found.subject.identifiers.order_by("id").values_list("text", flat=True)[:4],
        "holds": found.subject.holds.filter(lifted_at=None),
        "names": actor_names(request.actor, filter(None, [found.officer])),
    }
    return render(request, "compliance/request.html", context)


@page("GET", "POST")
def preview(request: PageRequest, request_id: str) -> HttpResponse:
    """A fragment, which asks for itself until the search is done. A POST keeps the choices."""
    actor, show = request.actor, request.GET.get("show", "")
    if request.method == "POST":
        keep_choices(request, selectors.request(actor, request_id))
    found = actions.preview_if_ready(actor, request_id, search_again=not request.GET)
    if not found.searched_at:
        return render(request, "compliance/searching.html", {"req": found})
    items = selectors.items(actor, found)
    if found.type == RequestType.RECTIFICATION:
        items = items.filter(Q(group__startswith="rec_") | Q(group__startswith="ent_"))
    undecided = selectors.undecided(found).values_list("group", flat=True)
    filters = {
        "undecided": Q(group__in=undecided),
        "namesake": Q(may_be_namesake=True),
        "excluded": Q(included=False) & ~Q(group__in=undecided),
        **{why: Q(why=why) for why in Why.values},
    }
    if found.type == RequestType.RECTIFICATION:
        del filters["undecided"], filters["excluded"]
    counts = {
        name: items.filter(wanted).count() for name, wanted in {"all": Q(), **filters}.items()
    }
    order = ("-undecided", "-may_be_namesake", "-why", "id")
    listed = Page.of(request, items.filter(filters.get(show, Q())).order_by(*order))
    identifiers = selectors.identifier_uses(actor, found)
    context = {
        "req": found,
        "identifiers": [(each, identifier_control(found, each)) for each in identifiers],
        "counts": counts,
        "page": listed,
        "items": [
            (each, item_control(found, each), found.corrections.get(each.item.group, ""))
            for each in previewed(found, listed.rows)
        ],
        "to_decide": set(undecided.filter(group__in=[each.group for each in listed.rows])),
        "open_questions": open_questions(actor, found),
        "held_back": selectors.held_back(found),
        "other_ids": selectors.other_ids(found)[:10],
    }
    return render(request, "compliance/preview.html", context)


@page("POST")
def act(request: PageRequest, request_id: str) -> HttpResponse:
    """Every form of the page sends the choices along, so that none of them loses any."""
    actor, form, message = request.actor, request.POST, ""
    action, found = form.get("action", ""), selectors.request(actor, request_id)
    if action == "lift":
        actions.lift_restriction(actor, request_id)
        return done(request, found.get_absolute_url(), "The restriction is lifted.")
    if found.status in ACTIONABLE or action != "withhold":
        found = keep_choices(request, found)
    if action in _NOTED:
        noting, message = _NOTED[action]
        with beside("note"):
            noting(actor, request_id, form.get("note", ""))
    elif action == "identify":
        with beside("note"):
            actions.add_identifiers(actor, request_id, _lines(form.get("note", "")))
    elif action == "withhold":
        with beside("note"):
            actions.withhold(actor, request_id, _lines(form.get("note", "")))
    elif action == "keep":
        return HttpResponse(status=204)
    elif action == "choose":
        message = "Your choices are saved."
    elif action == "execute":
        # Accepting an identifier can bring up items that need a decision of their own.
        found = (
            found if found.searched_at else actions.preview(actor, request_id, search_again=False)
        )
        if (left := open_questions(actor, found)) and "leave_undecided" not in form:
            messages.warning(request, f"Nothing was done yet. Still to decide: {left}.")
            return done(request, found.get_absolute_url())
        if found.type == RequestType.ERASURE and "sure" not in form:
            with beside("sure"):
                raise Invalid("Tick the box to say that you understand that erasure is for good.")
        actions.execute(actor, request_id)
    else:
        raise Invalid("Choose what to do with the request.")
    return done(request, found.get_absolute_url(), message)


@page()
def report(request: PageRequest, request_id: str) -> HttpResponseBase:
    return downloads.report(request.actor, request_id)


@page()
def download(request: PageRequest, request_id: str) -> HttpResponseBase:
    return downloads.download(request.actor, request_id)


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]
