"""Browsing documents and their entries, with who approved each and why."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import render

from governance.browse.edit_document import proposed
from governance.proposals.actions import lock_revoke
from governance.proposals.actions.propose import propose_reach
from governance.proposals.models import OPEN, Purpose
from governance.proposals.selectors import provenance
from memory.documents import selectors as documents
from memory.documents import trials
from memory.documents.models import KIND_CHOICES, Document, Entry, EntryRevision
from memory.documents.revocations import Revocations, line_of, text_of
from memory.documents.snapshots import candidate_snapshot, snapshot
from memory.errors import Invalid
from memory.formats.entries import EntryData, Kind
from memory.formats.skills import MAIN_FILE, main_file
from memory.web.pagination import Page, whole_number
from memory.workspaces import selectors as people
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.pages.base import PageRequest, done, page
from memory.workspaces.pages.private_search import SearchRequest, private_search

_TWIN_ON_TRIAL = (
    "Another entry with the same words was on trial. The trial has ended, so it is no longer "
    "served. Reject its proposal, or it may yet be approved."
)


@page("GET", "HEAD", "POST")
@private_search("q")
def index(request: SearchRequest) -> HttpResponse:
    query = request.search
    found = documents.documents(request.actor, with_retired=True)
    found = found.filter(retired_at__isnull=query.get("tab") != "retired")
    if kind := query.get("kind"):
        found = found.filter(kind=kind)
    if agent := query.get("agent"):
        found = found.filter(agents=agent)
    if words := query.get("q", "").strip():
        found = documents.matching(found, words)
    stopped = documents.stopped_among(found)
    found = found.annotate(
        open_count=Count("proposals", Q(proposals__status__in=OPEN), distinct=True)
    )
    found = found.select_related("subject").prefetch_related("agents").order_by("name", "id")
    return render(
        request,
        "documents/index.html",
        {
            "page": Page.of(request, found),
            "stopped": stopped,
            "kinds": KIND_CHOICES,
            "agents": people.agents(request.actor).values_list("id", "name"),
        },
    )


@page()
def document(request: PageRequest, document_id: str) -> HttpResponse:
    found, context = document_context(request, document_id)
    number = whole_number(request.GET.get("version"), "The version")
    contents = documents.contents(request.actor, found, number)
    context |= {
        "contents": contents,
        "twins": Revocations(found).twins(snapshot(found).permitted),
        "origins": provenance.origins_of_entries(request.actor, found, contents.entries),
    }
    return render(request, "documents/document.html", context)


@page()
def entry(request: PageRequest, document_id: str, entry_id: str) -> HttpResponse:
    found, context = document_context(request, document_id)
    shown = documents.entry(request.actor, found, entry_id)
    revisions = list(shown.revisions.select_related("version").order_by("-version__number"))
    origins = provenance.origins_of_versions(request.actor, (each.version for each in revisions))
    live = {each.id: each for each in documents.contents(request.actor, found).entries}
    revocations = Revocations(found)
    heir = line_of(shown.id, snapshot(found).revoked)[-1]
    context |= {
        "entry": shown,
        "history": [
            (e, origin.of_entry(e.id), _standing(e, live.get(heir), revocations))
            for e, origin in zip(revisions, origins, strict=True)
        ],
        "is_live": shown.id in live,
        "live_revision": live[shown.id].revision if shown.id in live else None,
        "heir": heir if shown.revoked_at and heir in live else None,
    }
    return render(request, "documents/entry.html", context)


@page("POST")
def lock(request: PageRequest, document_id: str, entry_id: str) -> HttpResponse:
    locking = "lock" in request.POST
    found = lock_revoke.set_lock(request.actor, document_id, entry_id, lock=locking)
    message = "The entry is locked against agents." if locking else "The entry is unlocked."
    return done(request, found.get_absolute_url(), message)


@page("POST")
def revoke(request: PageRequest, document_id: str, entry_id: str) -> HttpResponse:
    trial = trials.running(documents.document(request.actor, document_id))
    found = lock_revoke.revoke(request.actor, document_id, entry_id, request.POST.get("reason", ""))
    if trial:
        tried = trial.updated_candidate or trial.candidate_id
        live = {each.revision for each in snapshot(found).entries}
        twins = Revocations(found).twins(candidate_snapshot(found, tried).entries)
        if any(each.revision not in live for each in twins):
            messages.warning(request, _TWIN_ON_TRIAL)
    return done(request, found.get_absolute_url(), "The entry is revoked, and no longer served.")


@page("GET", "POST")
def sharing(request: PageRequest, document_id: str) -> HttpResponse:
    found, context = document_context(request, document_id)
    if request.method == "GET":
        others = people.agents(request.actor).exclude(documents=found)
        return render(request, "documents/sharing.html", context | {"others": others})
    form = request.POST
    if form.get("purpose") not in (Purpose.ATTACH, Purpose.DETACH, Purpose.RETIRE):
        raise Invalid("Choose to share, to stop serving or to retire.")
    submitted = propose_reach(
        request.actor,
        found.id,
        Purpose(form.get("purpose", "")),
        form.get("rationale", ""),
        agent=form.get("agent", ""),
    )
    return proposed(request, submitted)


def document_context(request: PageRequest, document_id: str) -> tuple[Document, dict[str, object]]:
    """The document, and what the head of each of its pages shows."""
    found = documents.document(request.actor, document_id, with_retired=True)
    note_viewing(request.actor, [found.subject_id])
    return found, {
        "document": found,
        "served_to": list(found.agents.order_by("name")),
        "open_count": found.proposals.filter(status__in=OPEN).count(),
        "may_change": not found.retired_at and documents.may_review(request.actor, found),
        "stopped_by": _stopped_by(found),
    }


def _stopped_by(skill: Document) -> Entry | None:
    """The SKILL.md that is restricted, or else was last revoked, if that has stopped a skill."""
    if skill.kind != Kind.SKILL or skill.retired_at or not snapshot(skill).is_stopped:
        return None
    if restricted := main_file(snapshot(skill).entries):
        return skill.entries.get(id=restricted.id)
    revoked = skill.entries.exclude(revoked_at=None).filter(revisions__path__iexact=MAIN_FILE)
    return revoked.order_by("revoked_at").last()


def _standing(revision: EntryRevision, live: EntryData | None, revocations: Revocations) -> str:
    """Whether this wording of an entry is live, revoked, or an earlier one that may come back."""
    wording = text_of(revision)
    if live and (live.body, live.blob) == (wording.body, wording.blob):
        return "live"
    return "revoked" if revocations.barring(wording) else "earlier"
