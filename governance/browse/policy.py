"""The policy's page. It is here because it lists the installed verifiers."""

import json

from django.http import HttpResponse
from django.shortcuts import render

from governance.verifiers.registry import all_verifiers
from memory.web.forms import cleaned
from memory.web.pagination import Page
from memory.workspaces import selectors as people
from memory.workspaces.actions import workspaces
from memory.workspaces.pages.base import PageRequest, done, page
from memory.workspaces.pages.policy_form import PolicyForm
from memory.workspaces.policy import BrokenPolicy
from memory.workspaces.policy_changes import changes


@page("GET", "POST")
def policy(request: PageRequest) -> HttpResponse:
    actor, workspace = request.actor, request.actor.workspace
    choices = {"required_verifiers": [(name, each.title) for name, each in all_verifiers().items()]}
    if request.method == "POST":
        actor.require_admin("change the policy")
        form = PolicyForm(workspace, choices, request.POST)
        values = cleaned(form)
        workspaces.set_policy(actor, form.rules, solo=values["solo"], replacing=values["version"])
        return done(request, request.path, "The policy is saved.")

    context = {"form": PolicyForm(workspace, choices)} | _history(request)
    try:
        _ = workspace.policy
    except BrokenPolicy as broken:
        context |= {"fault": broken.detail, "stored": json.dumps(workspace.rules, indent=2)}
    return render(request, "workspaces/policy.html", context)


def _history(request: PageRequest) -> dict[str, object]:
    versions = people.policy_versions(request.actor)
    listed = Page.of(request, versions)
    parents = versions.filter(number__in=[each.number - 1 for each in listed.rows])
    parent_of = {each.number + 1: each for each in parents}
    return {
        "page": listed,
        "history": [(each, changes(parent_of.get(each.number), each)) for each in listed.rows],
        "names": people.actor_names(request.actor, (each.author for each in listed.rows)),
    }
