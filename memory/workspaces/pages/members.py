from django.db import transaction
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from memory.web.pagination import Page
from memory.workspaces import selectors
from memory.workspaces.actions import members, sign_in
from memory.workspaces.models import Role
from memory.workspaces.pages.base import PageRequest, done, page

_ROLES = [
    (Role.ADMIN, "Manages members, agents, keys and policy, locks entries, and reviews."),
    (Role.REVIEWER, "Proposes, imports and decides. Revokes entries and suspends agents."),
    (Role.COMPLIANCE, "Reads everything, and answers for personal data."),
    (Role.VIEWER, "Reads everything, and changes nothing."),
]


@page("GET", "POST")
def index(request: PageRequest) -> HttpResponse:
    if request.method == "GET":
        return render(request, "workspaces/members.html", _listing(request))
    actor, form = request.actor, request.POST
    with transaction.atomic():
        added = members.add_member(actor, form.get("name", ""), form.getlist("roles"))
        may_link = sign_in.may_issue_link(actor, added)
        link = sign_in.issue_link(actor, added.user_id) if may_link else ""
    outcome = {"member": added, "link": link, "link_days": sign_in.LINK_LIFETIME.days}
    fragment = render(request, "workspaces/member_list.html", _listing(request) | outcome)
    # On a narrow screen the form is below the list, and the link would appear out of sight.
    fragment["HX-Reswap"] = "innerHTML show:window:top"
    return fragment


@page()
def member(request: PageRequest, user_id: str) -> HttpResponse:
    found = selectors.member(request.actor, user_id)
    return render(
        request,
        "workspaces/member.html",
        {
            "member": found,
            "roles": _ROLES,
            "held": selectors.roles_by_user(request.actor).get(found.user_id, []),
            "may_link": sign_in.may_issue_link(request.actor, found),
            "keys": selectors.keys(request.actor).filter(member=found),
        },
    )


@page("POST")
def set_roles(request: PageRequest, user_id: str) -> HttpResponse:
    changed = members.set_roles(request.actor, user_id, request.POST.getlist("roles"))
    back = reverse("member", args=[request.actor.workspace.slug, changed.user_id])
    return done(request, back, "The roles are saved.")


@page("POST")
def issue_link(request: PageRequest, user_id: str) -> HttpResponse:
    context = {
        "member": selectors.member(request.actor, user_id),
        "link": sign_in.issue_link(request.actor, user_id),
        "link_days": sign_in.LINK_LIFETIME.days,
    }
    return render(request, "workspaces/sign_in_link.html", context)


@page("POST")
def remove(request: PageRequest, user_id: str) -> HttpResponse:
    leave = members.anonymise if "anonymise" in request.POST else members.remove_member
    leave(request.actor, user_id)
    if user_id == request.actor.id:
        return done(request, reverse("workspaces"), "You have left the workspace.")
    back = reverse("members", args=[request.actor.workspace.slug])
    return done(request, back, "The member is removed.")


def _listing(request: PageRequest) -> dict[str, object]:
    found = selectors.members(request.actor)
    if words := request.GET.get("q", "").strip():
        found = found.filter(Q(user__username__icontains=words) | Q(user=words))
    return {
        "page": Page.of(request, found),
        "roles": _ROLES,
        "roles_of": selectors.roles_by_user(request.actor),
    }
