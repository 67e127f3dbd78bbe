from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from governance.proposals import selectors
from governance.proposals.actions import resume_agent
from governance.proposals.actions.rereads import close_reread
from governance.proposals.models import CLOSED, OPEN, RISK_CHOICES, Proposal, Reread, Status
from governance.proposals.selectors.examined import Examiner, Examiners
from governance.proposals.selectors.queue import (
    behind_its_group,
    closed_proposals,
    matching,
    my_turn,
    open_proposals,
    summarised,
    waiting_count,
    waiting_for,
)
from memory.documents.models import KIND_CHOICES
from memory.documents.snapshots import snapshot
from memory.web.pagination import Page
from memory.workspaces import selectors as people
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.pages.base import PageRequest, done, page
from memory.workspaces.pages.private_search import SearchRequest, private_search

OTHERS_SHOWN = 10
_EXACT_FILTERS = ("kind", "risk", "status", "document", "assignee", "group")


@page("GET", "HEAD", "POST")
@private_search("q")
def queue(request: SearchRequest) -> HttpResponse:
    actor = request.actor
    tab = request.search.get("tab") or ("mine" if actor.is_reviewer else "open")
    still_open = open_proposals(actor)
    found = {
        "mine": waiting_for(actor),
        "closed": closed_proposals(actor),
    }.get(tab, still_open)

    listed = Page.of(request, summarised(actor, filtered(request, found)))
    others = []
    if tab == "mine" and not listed.following:
        elsewhere = filtered(
            request,
            still_open.exclude(my_turn(actor)).filter(~behind_its_group()),
        )
        others = list(summarised(actor, elsewhere)[:OTHERS_SHOWN])
    rereads = _rereads(request) if tab == "mine" else []
    note_viewing(
        actor,
        [each.subject_id for each in listed.rows + others]
        + [each.entry.document.subject_id for each, _ in rereads],
    )
    waiting = [each for each in listed.rows + others if each.is_open and each.changes_text]
    examiners = Examiners(actor.workspace).of_each(waiting)
    unjudged = [
        e for e in waiting if e.status == Status.PENDING and Examiner.JUDGE not in examiners[e.id]
    ]
    return render(
        request,
        "proposals/queue.html",
        {
            "examiners": examiners,
            "unjudged": unjudged and f"No judge has read {len(unjudged)} of these.",
            "tab": tab,
            "page": listed,
            "others": others,
            "rereads": rereads,
            "second_reviews": selectors.second_reviews(actor)[:OTHERS_SHOWN]
            if tab == "mine"
            else (),
            "pauses": selectors.pauses(actor) if actor.sees_everything else (),
            "names": people.actor_names(
                actor,
                (who for each in listed.rows + others for who in (each.proposer, each.assignee)),
            ),
            "assignees": people.members(actor).values_list("user", "user__username"),
            "waiting_count": waiting_count(actor),
            "open_count": still_open.count(),
            "is_filtered": any(request.search.get(key) for key in (*_EXACT_FILTERS, "q", "agent")),
            "agents": people.agents(actor).values_list("id", "name"),
            "kinds": KIND_CHOICES,
            "risks": RISK_CHOICES,
            "statuses": [
                (s.value, s.label) for s in map(Status, CLOSED if tab == "closed" else OPEN)
            ],
        },
    )


@page()
def badge(request: PageRequest) -> HttpResponse:
    return render(request, "proposals/badge.html")


@page("POST")
def reread(request: PageRequest, reread_id: str) -> HttpResponse:
    close_reread(request.actor, reread_id)
    return done(request, request.actor.workspace.get_absolute_url())


@page("POST")
def resume(request: PageRequest, agent_id: str) -> HttpResponse:
    resume_agent.resume(request.actor, agent_id)
    return done(request, request.actor.workspace.get_absolute_url(), "Its proposals are released.")


def _rereads(request: PageRequest) -> list[tuple[Reread, str]]:
    """Each with its entry's live text."""
    asked = selectors.rereads(request.actor)[:OTHERS_SHOWN]
    live = {e.id: e.body for each in asked for e in snapshot(each.entry.document).entries}
    return [(each, live.get(each.entry_id, "")) for each in asked]


def filtered(request: SearchRequest, found: QuerySet[Proposal]) -> QuerySet[Proposal]:
    query = request.search
    found = found.filter(**{key: query[key] for key in _EXACT_FILTERS if query.get(key)})
    if agent := query.get("agent"):
        found = found.filter(Q(agent=agent) | Q(recipient=agent) | Q(document__owner=agent))
    if words := query.get("q", "").strip():
        found = matching(found, words)
    return found
