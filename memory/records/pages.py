"""The memory browser and the quarantine."""

from collections.abc import Callable

from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from memory import embedder
from memory.errors import Invalid, NotFound
from memory.records import embargoes, embedding, selectors
from memory.records.actions.retract_release import release, retract, undo, with_derived
from memory.records.filters import matching
from memory.records.forms import PRIVATE_FIELDS, FilterForm
from memory.records.models import Record, RecordKind, RecordStatus, Scope
from memory.records.search import search
from memory.web.forms import cleaned
from memory.web.pagination import PAGE_SIZE, Page
from memory.web.word_search import with_each_word
from memory.workspaces import selectors as people
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent, Subject
from memory.workspaces.pages.base import PageRequest, done, page
from memory.workspaces.pages.private_search import SearchRequest, private_search

LINEAGE_RECORDS = 50
_PLACES = {"agent": "scope__agent", "subject": "scope__subject", "run": "run"}
_ACTIONS: dict[str, tuple[Callable[[Actor, str, str], Record], str]] = {
    "release": (release, "Released."),
    "retract": (retract, "Retracted. It is no longer served."),
    "undo": (undo, "Undone. The earlier value is live again."),
}


@page("GET", "POST")
@private_search(*PRIVATE_FIELDS)
def browser(request: SearchRequest) -> HttpResponse:
    actor, form = request.actor, FilterForm.of(request)
    subject = people.subjects(actor).filter(id=form.data.get("subject", "")).first()
    if form.data.get("subject") and subject is None:
        raise NotFound("There is no such person.")
    context: dict[str, object] = {"form": form, "subject": subject}
    if not form.is_valid():
        return render(request, "records/browser.html", context, status=400)
    chosen = form.cleaned_data
    recalls = chosen["q"] and "recall" in request.search
    agent = _recalling(actor, chosen["agent"], subject) if recalls else None
    if recalls and agent is None:
        context["needs_agent"] = True
    elif agent:
        hits = search(
            actor,
            agent,
            chosen["q"],
            subject=subject.external_id if subject else None,
            kinds=[kind for kind in RecordKind.values if kind == chosen["kind"]],
            since=chosen["since"],
            until=chosen["until"],
            limit=PAGE_SIZE,
        )
        note_viewing(actor, [subject.id] if subject else [])
        context |= {"hits": hits, "recalling": agent}
    else:
        context["page"] = _shown(actor, selectors.records(actor), form)
    model = embedder.current(wait=False)
    context |= {
        "refused": embedding.refused(model, actor.workspace),
        "is_embedder_failing": embedder.is_failing(),
    }
    if model and (left := embedding.unindexed(model, actor.workspace)):
        total = selectors.own_records(actor).count()
        context["indexing"] = {"done": max(total - left, 0), "total": total, "embedder": model.name}
    return render(request, "records/browser.html", context | {"has_embedder": model is not None})


@page("GET", "POST")
@private_search(*PRIVATE_FIELDS)
def quarantine(request: SearchRequest) -> HttpResponse:
    form = FilterForm.of(request)
    held = _shown(request.actor, selectors.quarantined(request.actor), form)
    return render(request, "records/quarantine.html", {"form": form, "page": held})


@page("GET", "POST")
@private_search("q")
def subjects(request: SearchRequest) -> HttpResponse:
    found = people.subjects(request.actor).order_by("external_id")
    if words := request.search.get("q", "").strip():
        found = found.filter(with_each_word(words, "external_id", "identifiers__text")).distinct()
    listed = Page.of(request, found.prefetch_related("identifiers"))
    note_viewing(request.actor, (each.id for each in listed.rows if not each.erased_at))
    return render(request, "records/subjects.html", {"page": listed})


@page()
def record(request: PageRequest, record_id: str) -> HttpResponse:
    actor = request.actor
    found = selectors.record(actor, record_id)
    origins = selectors.lineage(actor, [found.id], LINEAGE_RECORDS)
    everything = selectors.still_derived(actor, found.id)
    derived = everything[:LINEAGE_RECORDS]
    note_viewing(actor, (each.scope.subject_id for each in (found, *origins, *derived)))
    return render(
        request,
        "records/record.html",
        {
            "record": found,
            "names": people.actor_names(actor, filter(None, [found.author, found.decided_by])),
            "origins": origins,
            "derived": derived,
            "more_derived": len(everything) - len(derived),
            "incidents": sorted(embargoes.incidents_holding([found.id])[found.id]),
            "may_retract": found.status != RecordStatus.RETRACTED
            and (actor.reviews_everything or actor.is_compliance),
            "history": selectors.history(actor, found)[:LINEAGE_RECORDS],
        },
    )


@page("POST")
def curate(request: PageRequest, record_id: str) -> HttpResponse:
    if request.POST.get("action") not in _ACTIONS:
        raise Invalid("Choose to release, retract or undo.")
    action, message = _ACTIONS[request.POST.get("action", "")]
    form, reason = request.POST, request.POST.get("reason", "")
    if action is release or "from_quarantine" in form:
        changed = action(request.actor, record_id, reason)
    else:
        unticked = set(form.getlist("shown")) - set(form.getlist("derived"))
        changed, derived = with_derived(request.actor, action, record_id, reason, unticked)
        if derived:
            message += f" Records that derived from it, and were retracted too: {len(derived):,}."
    if changed.status == RecordStatus.SUPERSEDED:
        message = "Released into the history only: a later value is current."
    if "from_quarantine" in request.POST:
        return done(request, reverse("memory-quarantine", args=[changed.workspace.slug]), message)
    return done(request, changed.get_absolute_url(), message)


def _shown(actor: Actor, found: QuerySet[Record], form: FilterForm) -> Page[Record]:
    chosen = cleaned(form)
    found = found.filter(**{field: chosen[name] for name, field in _PLACES.items() if chosen[name]})
    if chosen["as_of"]:
        found = selectors.live_at(found, chosen["as_of"])
    number = chosen["page"] or 1
    rows = matching(found, form.filters(), skip=(number - 1) * PAGE_SIZE, most=PAGE_SIZE + 1)
    note_viewing(actor, (record.scope.subject_id for record in rows[:PAGE_SIZE]))
    return Page(rows[:PAGE_SIZE], number - 1 or None, number + 1 if rows[PAGE_SIZE:] else None)


def _recalling(actor: Actor, chosen: str, subject: Subject | None) -> Agent | None:
    """The agent that was chosen, or else the only one that could recall anything."""
    if chosen:
        return people.agent(actor, chosen)
    scopes = Scope.objects.filter(Q(subject=None) | Q(subject=subject))
    agents = people.agents(actor)
    able = list(agents.filter(id__in=scopes.values("agent"))[:2] or agents[:1])
    return able[0] if len(able) == 1 else None
