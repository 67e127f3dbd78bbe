from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from memory.accounts import selectors
from memory.accounts.actions import groups
from memory.accounts.models import GROUP_CHARACTERS
from memory.web.forms import beside, cleaned
from memory.workspaces.pages.base import PageRequest, done, page
from memory.workspaces.pages.members import RolesForm


class GroupForm(RolesForm):
    group = forms.CharField(
        label="Group, exactly as the provider names it",
        max_length=GROUP_CHARACTERS,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}),
    )


@page("GET", "POST")
def index(request: PageRequest) -> HttpResponse:
    if request.method == "GET":
        rules = selectors.group_rules(request.actor)
        context = {"rules": rules, "form": GroupForm(), "sso": settings.SSO}
        return render(request, "accounts/groups.html", context)
    request.actor.require_admin("give groups roles")
    given = cleaned(GroupForm(request.POST))
    with beside("group"):
        groups.map_group(request.actor, given["group"], given["roles"])
    return _saved(request)


@page("POST")
def remove(request: PageRequest, rule_id: str) -> HttpResponse:
    groups.unmap_group(request.actor, rule_id)
    return _saved(request)


def _saved(request: PageRequest) -> HttpResponse:
    back = reverse("member-groups", args=[request.actor.workspace.slug])
    return done(request, back, "Saved. It applies to each person at their next sign-in.")
