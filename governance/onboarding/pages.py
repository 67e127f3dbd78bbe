from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from governance.onboarding import actions, selectors, snippets
from memory import limits
from memory.web.forms import beside, cleaned
from memory.workspaces import selectors as people
from memory.workspaces.actions import agents, keys
from memory.workspaces.pages.base import PageRequest, done, page


class FirstAgentForm(forms.Form):
    name = forms.CharField(
        max_length=limits.NAME_CHARACTERS,
        help_text="Such as support-bot. For a coding agent, use the repository's name.",
        widget=forms.TextInput({"autocomplete": "off", "autofocus": True}),
    )
    single_user = forms.BooleanField(
        label="Only one person ever talks to it",
        required=False,
        help_text="Then what it remembers from one conversation may be used in all of them.",
    )


@page("GET", "POST")
def start(request: PageRequest) -> HttpResponse:
    actor = request.actor
    actor.require_admin("set up the workspace")
    if request.method == "GET":
        form = None if people.agents(actor).exists() else FirstAgentForm()
        context = {"steps": selectors.checklist(actor), "form": form}
        return render(request, "onboarding/start.html", context)
    with beside("name"):
        agent = agents.create_agent(actor, **cleaned(FirstAgentForm(request.POST)))
    place = [actor.workspace.slug, agent.id]
    return done(request, reverse("agent-connect", args=place, query={"new": "yes"}))


@page("POST")
def show_checklist(request: PageRequest) -> HttpResponse:
    shown = "show" in request.POST
    actions.show_checklist(request.actor, shown)
    message = "" if shown else "The checklist is hidden. “Get started”, in your menu, still has it."
    return done(request, request.actor.workspace.get_absolute_url(), message)


@page("GET", "POST")
def connect(request: PageRequest, agent_id: str) -> HttpResponse:
    """A POST issues a key, and answers with the snippets that hold it."""
    actor = request.actor
    agent = people.agent(actor, agent_id)
    key = keys.issue_key(actor, agent.id) if request.method == "POST" else ""
    checkout = snippets.local_checkout() if actor.is_admin else None
    context = {
        "agent": agent,
        "key": key,
        "placeholder": snippets.PLACEHOLDER,
        "checkout": checkout,
        "snippets": snippets.snippets(key or snippets.PLACEHOLDER, checkout),
    }
    if key:
        return render(request, "onboarding/snippets.html", context)
    context |= {
        # Straight after the agent is added, the page asks for its first key by itself.
        "is_new": "new" in request.GET and not people.keys(actor).filter(agent=agent).exists(),
        "progress": selectors.progress_of(actor, agent),
    }
    return render(request, "onboarding/connect.html", context)


@page()
def progress(request: PageRequest, agent_id: str) -> HttpResponse:
    agent = people.agent(request.actor, agent_id)
    found = selectors.progress_of(request.actor, agent)
    # Replacing it with the same would take the focus from its link, and be read aloud again.
    if request.GET.get("seen") == found.stage:
        return HttpResponse(status=204)
    return render(request, "onboarding/progress.html", {"agent": agent, "progress": found})
