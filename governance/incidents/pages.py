from typing import Any

from django.db.models import Count, Q
from django.http import HttpResponse, QueryDict
from django.shortcuts import render

from governance.incidents import actions, selectors, sources
from governance.incidents.forms import IncidentForm
from governance.incidents.models import Incident, Status, Type, Verdict, Why
from governance.incidents.overview import Overview
from governance.incidents.report import report
from governance.incidents.rows import rows_for
from memory.documents import selectors as documents
from memory.documents.models import Entry
from memory.errors import Invalid, NotFound
from memory.records import selectors as records
from memory.records.forms import PRIVATE_FIELDS
from memory.runs import selectors as runs
from memory.web.forms import beside
from memory.web.pagination import Page
from memory.workspaces import selectors as people
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.actors import Actor
from memory.workspaces.pages.base import PageRequest, done, page
from memory.workspaces.pages.private_search import SearchRequest, private_search

SOURCES_SHOWN = 20
USERS_SHOWN = 10
#: The Memory page's filters that an incident has no term for.
_UNUSED_FILTERS = ("kind", "status", "source", "trust", "metadata", "as_of")
_LISTS = {
    "records": Q(type=Type.RECORD, included=True),
    "runs": Q(type=Type.RUN, included=True),
    "proposals": Q(type=Type.PROPOSAL),
    "checkpoints": Q(type=Type.CHECKPOINT),
    "left out": Q(included=False),
}
_DECIDED = {
    Verdict.KEEP: "The rule is kept.",
    Verdict.REVOKE: "The rule is revoked, and no longer served.",
    Verdict.RETURN: "Its earlier wording is proposed, and is served once that is approved.",
}
_BECAME: dict[str, str] = {
    Status.CONTAINED: "Contained. The included records are no longer served.",
    Status.LIFTED: "Lifted. Its records are served again, unless something else keeps them back.",
    Status.DISMISSED: "Dismissed.",
}


@page()
def index(request: PageRequest) -> HttpResponse:
    held = Count("items", filter=Q(items__type=Type.RECORD, items__included=True))
    found = selectors.incidents(request.actor).annotate(record_count=held).order_by("-id")
    context = {"page": Page.of(request, found), "waiting": selectors.waiting(request.actor)}
    return render(request, "incidents/index.html", context)


@page()
def trace(request: PageRequest) -> HttpResponse:
    """Where a rule, a run's beliefs or a record came from."""
    actor, query = request.actor, request.GET
    selectors.incidents(actor)
    context: dict[str, Any]
    if entry_id := query.get("entry"):
        found = Entry.objects.filter(document__in=documents.documents(actor), id=entry_id)
        if (entry := found.first()) is None:
            raise NotFound("There is no such entry in a document that is in use.")
        context = {"entry": entry, "wording": entry.revisions.order_by("id").last()}
        behind = sources.behind_entry(entry.id)
    elif run_id := query.get("run"):
        context = {"run": runs.run(actor, run_id)}
        behind = sources.behind_run(run_id)
    else:
        context = {"record": records.record(actor, query.get("record", ""))}
        behind = sources.behind_records([context["record"].id])
    traced = sources.sources_of(actor, behind)
    shown = traced.found[:SOURCES_SHOWN]
    note_viewing(actor, (each.example.scope.subject_id for each in shown))
    more = len(traced.found) > len(shown) or not traced.is_complete
    return render(request, "incidents/trace.html", context | {"sources": shown, "has_more": more})


@page("GET", "POST")
@private_search(*PRIVATE_FIELDS, authorize=actions.require_reviewer, unless_posted="reason")
def new(request: SearchRequest) -> HttpResponse:
    actor = request.actor
    actions.require_reviewer(actor)
    if "reason" not in request.POST:
        form = IncidentForm(actor, initial=_start_from(actor, request.search))
    elif (form := IncidentForm(actor, request.POST)).is_valid():
        try:
            reason, writers = form.cleaned_data["reason"], form.cleaned_data["writers"]
            opened = actions.open_incident(actor, reason, form.terms, writers=writers)
        except Invalid as refusal:
            form.add_error(None, refusal.detail)
        else:
            return done(request, opened.get_absolute_url())
    context = {"form": form, "has_unused_filters": any(map(request.search.get, _UNUSED_FILTERS))}
    return render(request, "incidents/new.html", context, status=400 if form.errors else 200)


@page()
def incident(request: PageRequest, incident_id: str) -> HttpResponse:
    actor, found = request.actor, selectors.fresh(request.actor, incident_id)
    overview, shown = Overview(actor, found), request.GET.get("show", "")
    shown = shown if shown in _LISTS else "records"
    items = found.items.filter(_LISTS[shown]).order_by("at", "key")
    whys = dict(items.order_by().values_list("why").annotate(Count("id")))
    if why := request.GET.get("why"):
        items = items.filter(why=why)
    listed, served = Page.of(request, items), overview.served[:USERS_SHOWN]
    served_a_rule = overview.served_a_rule[:USERS_SHOWN]
    note_viewing(
        actor,
        [
            *overview.subjects_shown,
            *(each.subject for each in listed.rows),
            *(each.subject_id for each in served + served_a_rule),
        ],
    )
    sizes = found.items.aggregate(
        **{str(n): Count("id", filter=q) for n, q in enumerate(_LISTS.values())}
    )
    context = {
        "incident": found,
        "overview": overview,
        "served": served,
        "served_a_rule": served_a_rule,
        "lists": zip(_LISTS, sizes.values(), strict=True),
        "shown": shown,
        "whys": [(each.value, each.label, whys[each]) for each in Why if each in whys],
        "page": listed,
        "rows": rows_for(actor, listed.rows),
        "may_act": actor.reviews_everything and not (found.is_closed or found.is_moving),
    }
    return render(request, "incidents/incident.html", context)


@page("POST")
def act(request: PageRequest, incident_id: str) -> HttpResponse:
    actor, form = request.actor, request.POST
    match form.get("action"):
        case "contain":
            actions.contain(actor, incident_id, {})
        case "lift":
            with beside("reason"):
                actions.lift(actor, incident_id, form.get("reason", ""))
        case "dismiss":
            with beside("reason"):
                actions.dismiss(actor, incident_id, form.get("reason", ""))
        case _:
            raise Invalid("Choose to contain, lift or dismiss.")
    found = actions.see_through(actor, incident_id)
    return done(request, found.get_absolute_url(), _BECAME.get(found.status, ""))


@page("POST")
def choose(request: PageRequest, incident_id: str) -> HttpResponse:
    actor, form = request.actor, request.POST
    found = selectors.incident(actor, incident_id)
    keys = form.getlist("item") if "all" not in form else _all_with(found, form.get("all", ""))
    if not keys:
        raise Invalid("Tick at least one.")
    include = "include" in form
    actions.choose(actor, found.id, dict.fromkeys(keys, include))
    actions.see_through(actor, found.id)
    message = f"{'Included' if include else 'Left out'}: {len(keys):,}."
    return done(request, found.get_absolute_url(), message)


@page("POST")
def decide(request: PageRequest, incident_id: str, entry_id: str) -> HttpResponse:
    form = request.POST
    if form.get("decision") not in Verdict.values:
        raise Invalid("Choose to keep, revoke or return the rule.")
    verdict = Verdict(form.get("decision", ""))
    with beside("reason"):
        made = actions.decide_rule(
            request.actor, incident_id, entry_id, verdict, form.get("reason", "")
        )
    return done(request, made.incident.get_absolute_url(), _DECIDED[verdict])


@page()
def download(request: PageRequest, incident_id: str) -> HttpResponse:
    return report(request.actor, incident_id)


def _all_with(found: Incident, why: str) -> list[str]:
    return list(found.items.filter(why=why, type=Type.RECORD).values_list("key", flat=True))


def _start_from(actor: Actor, query: QueryDict) -> dict[str, Any]:
    """From the ids in a link, or from the Memory page's filters."""
    start: dict[str, Any] = query.dict()
    start |= {"records": query.getlist("record"), "text": start.get("q")}
    if record_id := start.get("origin_of"):
        start["origin"] = records.record(actor, record_id).origin
    subject = people.subjects(actor).filter(id=start.get("subject", "")).first()
    return start | {"subject": subject and subject.external_id}
