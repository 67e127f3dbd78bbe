from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from memory.accounts import selectors
from memory.accounts.actions import groups
from memory.workspaces.pages.base import PageRequest, done, page
from memory.workspaces.pages.members import ROLES


@page("GET", "POST")
def index(request: PageRequest) -> HttpResponse:
    if request.method == "GET":
        rules = selectors.group_rules(request.actor)
        context = {"rules": rules, "roles": ROLES, "sso": settings.SSO}
        return render(request, "accounts/groups.html", context)
    groups.map_group(request.actor, request.POST.get("group", ""), request.POST.getlist("roles"))
    return _saved(request)


@page("POST")
def remove(request: PageRequest, rule_id: str) -> HttpResponse:
    groups.unmap_group(request.actor, rule_id)
    return _saved(request)


def _saved(request: PageRequest) -> HttpResponse:
    back = reverse("member-groups", args=[request.actor.workspace.slug])
    return done(request, back, "Saved. It applies to each person at their next sign-in.")
