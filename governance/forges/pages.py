from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from governance.forges import actions, selectors
from governance.forges.forms import ForgeForm
from memory.web.forms import cleaned
from memory.workspaces import selectors as workspaces
from memory.workspaces.pages.base import PageRequest, done, page


@page()
def forge(request: PageRequest, agent_id: str) -> HttpResponse:
    agent = workspaces.agent(request.actor, agent_id)
    found = selectors.forge_if_set(request.actor, agent)
    context = {
        "agent": agent,
        "forge": found,
        "form": ForgeForm(forge=found),
        "unanswered": selectors.unanswered(found).count() if found else 0,
    }
    return render(request, "forges/forge.html", context)


@page("POST")
def save(request: PageRequest, agent_id: str) -> HttpResponse:
    saved = actions.set_forge(request.actor, agent_id, **cleaned(ForgeForm(request.POST)))
    return done(request, saved.get_absolute_url(), "The repository is saved. Now test it.")


@page("POST")
def test(request: PageRequest, agent_id: str) -> HttpResponse:
    said = "The Git host took the token. No status was set, as there is no commit to set one on."
    if proof := actions.try_forge(request.actor, agent_id):
        commit, answer = proof
        said = f"The status of commit {commit[:7]} was set to {answer.state}."
    return done(request, _url(request, agent_id), said)


@page("POST")
def remove(request: PageRequest, agent_id: str) -> HttpResponse:
    actions.remove_forge(request.actor, agent_id)
    said = "The repository is disconnected. Revoke its token at the Git host too."
    return done(request, _url(request, agent_id), said)


def _url(request: PageRequest, agent_id: str) -> str:
    return reverse("agent-forge", args=[request.actor.workspace.slug, agent_id])
