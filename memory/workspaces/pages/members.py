from django.conf import settings
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from memory.web.pagination import Page
from memory.workspaces import selectors
from memory.workspaces.actions import members
from memory.workspaces.models import Role
from memory.workspaces.pages.base import PageRequest, done, page

ROLES = [
    (Role.ADMIN, "Manages members, agents, keys and policy, locks entries, and reviews."),
    (Role.REVIEWER, "Proposes, imports and decides. Revokes entries and suspends agents."),
    (Role.COMPLIANCE, "Reads everything, and answers for personal data."),
    (Role.VIEWER, "Reads everything, and changes nothing."),
]


@page()
def index(request: PageRequest) -> HttpResponse:
    found = selectors.members(request.actor)
    if words := request.GET.get("q", "").strip():
        found = found.filter(Q(user__username__icontains=words) | Q(user=words))
    context = {
        "page": Page.of(request, found),
        "roles_of": selectors.roles_by_user(request.actor),
        "has_sso": bool(settings.SSO),
    }
    return render(request, "workspaces/members.html", context)


@page()
def member(request: PageRequest, user_id: str) -> HttpResponse:
    found = selectors.member(request.actor, user_id)
    return render(
        request,
        "workspaces/member.html",
        {
            "member": found,
            "roles": ROLES,
            "held": selectors.roles_by_user(request.actor).get(found.user_id, []),
            "may_mail": settings.SENDS_MAIL and found.user.email,
            "keys": selectors.keys(request.actor).filter(member=found),
        },
    )


@page("POST")
def set_roles(request: PageRequest, user_id: str) -> HttpResponse:
    changed = members.set_roles(request.actor, user_id, request.POST.getlist("roles"))
    back = reverse("member", args=[request.actor.workspace.slug, changed.user_id])
    return done(request, back, "The roles are saved.")


@page("POST")
def remove(request: PageRequest, user_id: str) -> HttpResponse:
    leave = members.anonymise if "anonymise" in request.POST else members.remove_member
    leave(request.actor, user_id)
    if user_id == request.actor.id:
        return done(request, reverse("workspaces"), "You have left the workspace.")
    back = reverse("members", args=[request.actor.workspace.slug])
    return done(request, back, "The member is removed.")
