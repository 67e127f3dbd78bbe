"""Adding an agent, and its settings. Its overview is in ``governance.agents``."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from memory import limits
from memory.web.forms import beside, cleaned
from memory.workspaces import selectors
from memory.workspaces.actions import agents
from memory.workspaces.models import Agent, MemoryKind
from memory.workspaces.pages.base import PageRequest, done, page

_KINDS = {
    MemoryKind.EPISODE: "Episodes: what happened in a conversation",
    MemoryKind.FACT: "Facts: values that can change, such as an address",
    MemoryKind.SUMMARY: "Summaries",
    MemoryKind.RELATION: "Relations: who or what is linked to what",
    MemoryKind.RULEBOOK: "Rulebooks, such as AGENTS.md",
    MemoryKind.CORE: "Core blocks: text in every prompt, such as a persona",
    MemoryKind.SKILL: "Skills",
    MemoryKind.SETTING: "Settings, such as the weights of its search",
    MemoryKind.FILE: "Coding tools' own files",
}


class NameForm(forms.Form):
    name = forms.CharField(
        max_length=limits.NAME_CHARACTERS, widget=forms.TextInput({"autocomplete": "off"})
    )


class SingleUserForm(forms.Form):
    single_user = forms.BooleanField(
        label="Only one person ever talks to it",
        required=False,
        help_text="What it remembers from one conversation may then be used in all of them.",
    )


class NewAgentForm(SingleUserForm, NameForm):
    pass


class KindsForm(forms.Form):
    kind = forms.MultipleChoiceField(
        label="It may keep or propose",
        required=False,
        choices=list(_KINDS.items()),
        widget=forms.CheckboxSelectMultiple,
        help_text="Other kinds are refused from now on. What is stored stays.",
    )


class SuspendForm(forms.Form):
    reason = forms.CharField(label="Why suspend it")


def add(request: PageRequest) -> HttpResponse:
    request.actor.require_admin("create agents")
    given = cleaned(NewAgentForm(request.POST))
    with beside("name"):
        made = agents.create_agent(request.actor, **given)
    connect = reverse("agent-connect", args=[request.actor.workspace.slug, made.id])
    return done(request, f"{connect}?new=1", "The agent is added.")


@page()
def settings(request: PageRequest, agent_id: str) -> HttpResponse:
    found = selectors.agent(request.actor, agent_id)
    context = {
        "agent": found,
        "keys": selectors.keys(request.actor).filter(agent=found),
        "name_form": NameForm(initial={"name": found.name}),
        "single_user_form": SingleUserForm(initial={"single_user": found.single_user}),
        "kinds_form": KindsForm(initial={"kind": found.kinds}),
        "suspend_form": SuspendForm(),
    }
    return render(request, "agents/settings.html", context)


@page("POST")
def rename(request: PageRequest, agent_id: str) -> HttpResponse:
    request.actor.require_admin("rename agents")
    name = cleaned(NameForm(request.POST))["name"]
    with beside("name"):
        renamed = agents.rename(request.actor, agent_id, name)
    return _on_to(request, "agent-settings", renamed, "The name is saved.")


@page("POST")
def allow_kinds(request: PageRequest, agent_id: str) -> HttpResponse:
    kinds = cleaned(KindsForm(request.POST))["kind"]
    changed = agents.set_allowed_kinds(request.actor, agent_id, kinds)
    return _on_to(request, "agent-settings", changed, "Saved.")


@page("POST")
def change(request: PageRequest, agent_id: str) -> HttpResponse:
    changed = agents.set_single_user(
        request.actor, agent_id, **cleaned(SingleUserForm(request.POST))
    )
    return _on_to(request, "agent-settings", changed, "Saved.")


@page("POST")
def suspend(request: PageRequest, agent_id: str) -> HttpResponse:
    request.actor.require_reviewer("suspend an agent")
    reason = cleaned(SuspendForm(request.POST))["reason"]
    with beside("reason"):
        return _on_to(request, "agent", agents.suspend(request.actor, agent_id, reason))


@page("POST")
def resume(request: PageRequest, agent_id: str) -> HttpResponse:
    resumed = agents.resume(request.actor, agent_id)
    return _on_to(request, "agent", resumed, "Its keys work again.")


def _on_to(request: PageRequest, name: str, agent: Agent, message: str = "") -> HttpResponse:
    return done(request, reverse(name, args=[request.actor.workspace.slug, agent.id]), message)
