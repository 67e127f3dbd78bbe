from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from governance.proposals import attention, selectors
from governance.proposals.actions import pacing
from governance.proposals.actions.aftermath import close_second_look
from governance.proposals.models import CLOSED, OPEN, RISK_CHOICES, Proposal, SecondLook, Status
from memory.documents.models import KIND_CHOICES
from memory.documents.snapshots import snapshot
from memory.web.pagination import Page
from memory.workspaces import selectors as people
from memory.workspaces.pages.base import PageRequest, done, page

OTHERS_SHOWN = 10
_EXACT_FILTERS = ("kind", "risk", "status", "document", "assignee", "group")


@page()
def queue(request: PageRequest) -> HttpResponse:
    actor = request.actor
    tab = request.GET.get("tab") or ("mine" if actor.is_reviewer else "open")
    still_open = attention.open_proposals(actor)
    found = {
        "mine": attention.waiting_for(actor),
        "closed": attention.closed_proposals(actor),
    }.get(tab, still_open)

    listed = Page.of(request, attention.summarised(actor, filtered(request, found)))
    others = []
    if tab == "mine" and not listed.following:
        elsewhere = filtered(
            request,
            still_open.exclude(attention.my_turn(actor)).filter(~attention.behind_its_group()),
        )
        others = list(attention.summarised(actor, elsewhere)[:OTHERS_SHOWN])
    return render(
        request,
        "proposals/queue.html",
        {
            "tab": tab,
            "page": listed,
            "others": others,
            "second_looks": _second_looks(request) if tab == "mine" else (),
            "second_reviews": selectors.second_reviews(actor)[:OTHERS_SHOWN]
            if tab == "mine"
            else (),
            "pauses": selectors.pauses(actor) if actor.sees_everything else (),
            "names": people.actor_names(
                actor,
                (who for each in listed.rows + others for who in (each.proposer, each.assignee)),
            ),
            "assignees": people.members(actor).values_list("user", "user__username"),
            "waiting_count": attention.waiting_count(actor),
            "open_count": still_open.count(),
            "is_filtered": any(request.GET.get(key) for key in (*_EXACT_FILTERS, "q", "agent")),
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
def second_look(request: PageRequest, look_id: str) -> HttpResponse:
    close_second_look(request.actor, look_id)
    return done(request, request.actor.workspace.get_absolute_url())


@page("POST")
def resume(request: PageRequest, agent_id: str) -> HttpResponse:
    pacing.resume(request.actor, agent_id)
    return done(request, request.actor.workspace.get_absolute_url(), "Its proposals are released.")


def _second_looks(request: PageRequest) -> list[tuple[SecondLook, str]]:
    """Each with its entry's live text."""
    looks = selectors.second_looks(request.actor)[:OTHERS_SHOWN]
    live = {e.id: e.body for look in looks for e in snapshot(look.entry.document).entries}
    return [(look, live.get(look.entry_id, "")) for look in looks]


def filtered(request: PageRequest, found: QuerySet[Proposal]) -> QuerySet[Proposal]:
    found = found.filter(
        **{key: request.GET[key] for key in _EXACT_FILTERS if request.GET.get(key)}
    )
    if agent := request.GET.get("agent"):
        found = found.filter(Q(agent=agent) | Q(recipient=agent) | Q(document__owner=agent))
    if words := request.GET.get("q", "").strip():
        found = attention.matching(found, words)
    return found
