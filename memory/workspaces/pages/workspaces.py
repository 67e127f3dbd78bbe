"""Choosing, creating and deleting a workspace."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from memory.errors import Invalid
from memory.workspaces import selectors
from memory.workspaces.actions import workspaces
from memory.workspaces.pages.base import PageRequest, account_page, done, page


@account_page()
def home(request: PageRequest) -> HttpResponse:
    found = selectors.memberships(request.user)[:2]
    return redirect(found[0].workspace if len(found) == 1 else "workspaces")


@account_page("GET", "POST")
def index(request: PageRequest) -> HttpResponse:
    if request.method == "GET":
        context = {"memberships": selectors.memberships(request.user)}
        return render(request, "accounts/workspaces.html", context)
    form = request.POST
    founder = workspaces.create_workspace(request.user, form.get("name", ""), solo="solo" in form)
    onward = reverse("agents", args=[founder.workspace.slug])
    return done(request, onward, "The workspace is ready. Add its first agent.")


@page()
def settings(request: PageRequest) -> HttpResponse:
    return render(request, "workspaces/settings.html")


@page("POST")
def delete(request: PageRequest) -> HttpResponse:
    actor = request.actor
    actor.require_admin("delete the workspace")
    if request.POST.get("name", "").strip() != actor.workspace.name:
        raise Invalid(f"Nothing was deleted. To confirm, type the name exactly: {actor.workspace}")
    workspaces.delete_workspace(actor)
    return done(request, reverse("workspaces"), "The workspace is deleted.")
