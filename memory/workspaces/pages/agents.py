from django.db.models import Count, Max, Q
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone

from memory.web.pagination import Page
from memory.workspaces import selectors
from memory.workspaces.actions import agents
from memory.workspaces.models import Agent, MemoryKind
from memory.workspaces.pages.base import PageRequest, done, page


@page("GET", "POST")
def index(request: PageRequest) -> HttpResponse:
    if request.method == "POST":
        name, single_user = request.POST.get("name", ""), "single_user" in request.POST
        made = agents.create_agent(request.actor, name, single_user=single_user)
        if "advise" in request.POST:
            advisor = reverse("agent-advisor", args=[request.actor.workspace.slug, made.id])
            return done(request, advisor, "The agent is added.")
        return _back_to(request, made, "The agent is added. Issue it a key.")
    found = selectors.agents(request.actor).annotate(
        active_keys=Count("keys", Q(keys__revoked_at=None, keys__expires_at__gt=timezone.now())),
        last_seen=Max("keys__last_used_at"),
    )
    if words := request.GET.get("q", "").strip():
        found = found.filter(Q(name__icontains=words) | Q(id=words))
    return render(request, "workspaces/agents.html", {"page": Page.of(request, found)})


@page()
def agent(request: PageRequest, agent_id: str) -> HttpResponse:
    found = selectors.agent(request.actor, agent_id)
    held = selectors.keys(request.actor).filter(agent=found)
    kinds = {kind: found.allows(kind) for kind in MemoryKind}
    return render(request, "workspaces/agent.html", {"agent": found, "keys": held, "kinds": kinds})


@page("POST")
def allow_kinds(request: PageRequest, agent_id: str) -> HttpResponse:
    changed = agents.set_allowed_kinds(request.actor, agent_id, request.POST.getlist("kind"))
    return _back_to(request, changed, "Saved.")


@page("POST")
def change(request: PageRequest, agent_id: str) -> HttpResponse:
    changed = agents.set_single_user(request.actor, agent_id, "single_user" in request.POST)
    return _back_to(request, changed, "Saved.")


@page("POST")
def suspend(request: PageRequest, agent_id: str) -> HttpResponse:
    return _back_to(
        request, agents.suspend(request.actor, agent_id, request.POST.get("reason", ""))
    )


@page("POST")
def resume(request: PageRequest, agent_id: str) -> HttpResponse:
    return _back_to(request, agents.resume(request.actor, agent_id), "Its keys work again.")


def _back_to(request: PageRequest, agent: Agent, message: str = "") -> HttpResponse:
    return done(request, reverse("agent", args=[request.actor.workspace.slug, agent.id]), message)
