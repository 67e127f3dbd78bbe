"""The memory browser and the quarantine. Searches are posted, since they often name people."""

from collections.abc import Callable
from datetime import UTC, datetime

from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone

from memory import embedder
from memory.errors import Invalid, NotFound
from memory.records import embedding, selectors
from memory.records.actions.retract_release import release, retract, undo
from memory.records.models import Record, RecordKind, RecordStatus, Scope
from memory.records.search import search
from memory.web.pagination import PAGE_SIZE, Page
from memory.workspaces import selectors as people
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent, Subject
from memory.workspaces.pages.base import PageRequest, done, page

LINEAGE_RECORDS = 50
_FILTERS = {"agent": "scope__agent", "kind": "kind", "run": "run"}
_STATES = [*RecordStatus.choices, ("expired", "Expired")]
_ACTIONS: dict[str, tuple[Callable[[Actor, str, str], Record], str]] = {
    "release": (release, "Released."),
    "retract": (retract, "Retracted. It is no longer served."),
    "undo": (undo, "Undone. The earlier value is live again."),
}


@page("GET", "POST")
def browser(request: PageRequest) -> HttpResponse:
    actor, words = request.actor, request.POST.get("q", "").strip()
    subject = people.subjects(actor).filter(id=request.GET.get("subject", "")).first()
    if request.GET.get("subject") and subject is None:
        raise NotFound("There is no such subject.")
    context = _list_context(request) | {"subject": subject, "statuses": _STATES}
    recalls = words and "recall" in request.POST
    agent = _recalling(request, subject) if recalls else None
    if recalls and agent is None:
        context["needs_agent"] = True
    elif agent:
        hits = search(
            actor,
            agent,
            words,
            subject=subject.external_id if subject else None,
            kinds=[kind for kind in RecordKind.values if kind == request.GET.get("kind")],
            limit=PAGE_SIZE,
        )
        note_viewing(actor, [subject.id] if subject else [])
        context |= {"hits": hits, "recalling": agent}
    else:
        context["page"] = _shown(request, _narrowed(request, selectors.records(actor), subject))
    if (model := embedder.current(wait=False)) and (left := embedding.unindexed(actor.workspace)):
        total = selectors.own_records(actor).count()
        context["indexing"] = {"done": max(total - left, 0), "total": total, "embedder": model.name}
    return render(request, "records/browser.html", context | {"has_embedder": model is not None})


@page("GET", "POST")
def quarantine(request: PageRequest) -> HttpResponse:
    held = _shown(request, _narrowed(request, selectors.quarantined(request.actor), None))
    return render(request, "records/quarantine.html", _list_context(request) | {"page": held})


@page("GET", "POST")
def subjects(request: PageRequest) -> HttpResponse:
    found = people.subjects(request.actor).order_by("external_id")
    if words := request.POST.get("q", "").strip():
        named = Q(external_id__icontains=words) | Q(identifiers__text__icontains=words)
        found = found.filter(named).distinct()
    listed = Page.of(request, found.prefetch_related("identifiers"))
    note_viewing(request.actor, (each.id for each in listed.rows if not each.erased_at))
    return render(request, "records/subjects.html", {"page": listed})


@page()
def record(request: PageRequest, record_id: str) -> HttpResponse:
    actor = request.actor
    found = selectors.record(actor, record_id)
    origins = selectors.lineage(actor, [found.id], LINEAGE_RECORDS)
    derived = list(selectors.records(actor).filter(derivations__origin=found)[:LINEAGE_RECORDS])
    note_viewing(actor, (each.scope.subject_id for each in (found, *origins, *derived)))
    return render(
        request,
        "records/record.html",
        {
            "record": found,
            "names": people.actor_names(actor, filter(None, [found.author, found.decided_by])),
            "origins": origins,
            "derived": derived,
            "history": selectors.history(actor, found)[:LINEAGE_RECORDS] if found.key else (),
        },
    )


@page("POST")
def curate(request: PageRequest, record_id: str) -> HttpResponse:
    if request.POST.get("action") not in _ACTIONS:
        raise Invalid("Choose to release, retract or undo.")
    action, message = _ACTIONS[request.POST.get("action", "")]
    changed = action(request.actor, record_id, request.POST.get("reason", ""))
    if changed.status == RecordStatus.SUPERSEDED:
        message = "Released into the history only: its key has a newer value."
    if "from_quarantine" in request.POST:
        return done(request, reverse("memory-quarantine", args=[changed.workspace.slug]), message)
    return done(request, changed.get_absolute_url(), message)


def _shown(request: PageRequest, records: QuerySet[Record]) -> Page[Record]:
    listed = Page.of(request, records)
    note_viewing(request.actor, (record.scope.subject_id for record in listed.rows))
    return listed


def _recalling(request: PageRequest, subject: Subject | None) -> Agent | None:
    """The agent that was chosen, or else the only one that could recall anything."""
    if chosen := request.GET.get("agent"):
        return people.agent(request.actor, chosen)
    scopes = Scope.objects.filter(Q(subject=None) | Q(subject=subject))
    agents = people.agents(request.actor)
    able = list(agents.filter(id__in=scopes.values("agent"))[:2] or agents[:1])
    return able[0] if len(able) == 1 else None


def _list_context(request: PageRequest) -> dict[str, object]:
    filters = [*_FILTERS, "subject", "status", "as_of"]
    return {
        "agents": people.agents(request.actor).values_list("id", "name"),
        "kinds": RecordKind.choices,
        "is_filtered": request.POST.get("q") or any(map(request.GET.get, filters)),
    }


def _narrowed(
    request: PageRequest, found: QuerySet[Record], subject: Subject | None
) -> QuerySet[Record]:
    query = request.GET
    found = found.filter(
        **{field: query[name] for name, field in _FILTERS.items() if query.get(name)}
    )
    if subject:
        found = found.filter(scope__subject=subject)
    if state := query.get("status"):
        expired = Q(status=RecordStatus.LIVE, expires_at__lte=timezone.now())
        found = found.filter(expired if state == "expired" else Q(status=state) & ~expired)
    if query.get("as_of"):
        found = selectors.live_at(found, _moment(query.get("as_of", "")))
    if words := request.POST.get("q", "").strip():
        found = found.filter(
            Q(text__icontains=words)
            | Q(key__icontains=words)
            | Q(scope__subject__external_id=words)
        )
    return found.order_by("-id")


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if timezone.is_aware(moment) else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise Invalid("Give the time as 2026-03-01T09:00.") from None
