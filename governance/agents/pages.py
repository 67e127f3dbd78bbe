from collections import Counter

from django.db.models import Count, Max, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from governance.agents import selectors
from governance.drift import permissions
from governance.drift.dashboards.overview import statuses
from memory.web.pagination import Page
from memory.web.word_search import with_each_word
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent
from memory.workspaces.pages import agents
from memory.workspaces.pages.base import PageRequest, page


@page("GET", "POST")
def index(request: PageRequest) -> HttpResponse:
    actor = request.actor
    if request.method == "POST":
        return agents.add(request)
    found = _with_key_use(actor)
    if words := request.GET.get("q", "").strip():
        found = found.filter(with_each_word(words, "name") | Q(id=words))
    matching = found.in_bulk()
    concerned = selectors.waiting(actor).values_list("agent", "recipient", "document__owner")
    waiting = Counter(agent for each in concerned for agent in set(each))
    rows = [
        (matching[each.agent.id], each, waiting[each.agent.id])
        for each in statuses(actor)
        if each.agent.id in matching
    ]
    context = {
        "page": Page.of(request, rows),
        "form": agents.NewAgentForm(),
    }
    return render(request, "agents/index.html", context)


@page()
def overview(request: PageRequest, agent_id: str) -> HttpResponse:
    actor = request.actor
    agent = _with_key_use(actor).get(id=people.agent(actor, agent_id).id)
    [status] = statuses(actor, agent)
    drifts, rules = selectors.drifts(status), permissions.rules_of(actor)
    context = {
        "agent": agent,
        "status": status,
        "drifts": drifts,
        "rules": rules,
        "attention": selectors.attention(actor, status, drifts, rules.drift_threshold),
    }
    return render(request, "agents/overview.html", context)


@page()
def harmful_rules(request: PageRequest, agent_id: str) -> HttpResponse:
    """The overview asks for this part once it has loaded, since it reads runs."""
    found = selectors.harmful_rules(request.actor, people.agent(request.actor, agent_id))
    return render(request, "agents/harmful_rules.html", {"harmful": found})


@page()
def more(request: PageRequest, agent_id: str) -> HttpResponse:
    return render(request, "agents/more.html", {"agent": people.agent(request.actor, agent_id)})


def _with_key_use(actor: Actor) -> QuerySet[Agent]:
    found: QuerySet[Agent] = people.agents(actor).annotate(
        active_keys=Count("keys", Q(keys__revoked_at=None, keys__expires_at__gt=timezone.now())),
        last_seen=Max("keys__last_used_at"),
    )
    return found
