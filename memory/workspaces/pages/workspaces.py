"""Choosing, renaming and deleting a workspace."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from memory import limits
from memory.errors import Invalid
from memory.web.forms import beside, cleaned
from memory.workspaces import selectors
from memory.workspaces.actions import workspaces
from memory.workspaces.pages.base import PageRequest, account_page, done, page


class RenameForm(forms.Form):
    new_name = forms.CharField(
        label="Name",
        max_length=limits.NAME_CHARACTERS,
        help_text="Page addresses and keys stay the same, and so does its name in commands.",
        widget=forms.TextInput({"autocomplete": "off"}),
    )


@account_page()
def home(request: PageRequest) -> HttpResponse:
    found = selectors.memberships(request.user)[:2]
    return redirect(found[0].workspace if len(found) == 1 else "workspaces")


@account_page()
def index(request: PageRequest) -> HttpResponse:
    context = {"memberships": selectors.memberships(request.user)}
    return render(request, "accounts/workspaces.html", context)


@page()
def settings(request: PageRequest) -> HttpResponse:
    form = RenameForm(initial={"new_name": request.actor.workspace.name})
    return render(request, "workspaces/settings.html", {"form": form})


@page("POST")
def rename(request: PageRequest) -> HttpResponse:
    actor = request.actor
    actor.require_admin("rename the workspace")
    with beside("new_name"):
        workspaces.rename_workspace(actor, cleaned(RenameForm(request.POST))["new_name"])
    back = reverse("workspace-settings", args=[actor.workspace.slug])
    return done(request, back, "The workspace is renamed.")


@page("POST")
def delete(request: PageRequest) -> HttpResponse:
    actor = request.actor
    actor.require_admin("delete the workspace")
    with beside("name"):
        if request.POST.get("name", "").strip() != (name := actor.workspace.name):
            raise Invalid(f"Nothing was deleted. To confirm, type the name exactly: {name}")
    workspaces.delete_workspace(actor)
    return done(request, reverse("workspaces"), "The workspace is deleted.")
