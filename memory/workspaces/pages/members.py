from django import forms
from django.conf import settings
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from memory.web.forms import beside, cleaned
from memory.web.pagination import Page
from memory.web.word_search import with_each_word
from memory.workspaces import selectors
from memory.workspaces.actions import members
from memory.workspaces.models import Role
from memory.workspaces.pages.base import PageRequest, done, page


class RolesForm(forms.Form):
    """workspaces/role_fields.html shows its field."""

    meanings = (
        (
            Role.ADMIN,
            "Manages members, agents, keys and policy, and can do all that a reviewer can.",
        ),
        (
            Role.REVIEWER,
            "Approves or rejects proposals, imports and revokes rules, and suspends agents.",
        ),
        (
            Role.COMPLIANCE,
            "Reads everything. Finds, exports and erases a person's data when they ask.",
        ),
        (Role.VIEWER, "Reads everything, and changes nothing."),
    )
    roles = forms.MultipleChoiceField(
        choices=Role.choices, error_messages={"required": "Choose one or more roles."}
    )


@page()
def index(request: PageRequest) -> HttpResponse:
    found = selectors.members(request.actor)
    if words := request.GET.get("q", "").strip():
        found = found.filter(with_each_word(words, "user__username") | Q(user=words))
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
            "form": RolesForm(),
            "held": selectors.roles_by_user(request.actor).get(found.user_id, []),
            "may_mail": settings.SENDS_MAIL and found.user.email,
            "keys": selectors.keys(request.actor).filter(member=found),
        },
    )


@page("POST")
def set_roles(request: PageRequest, user_id: str) -> HttpResponse:
    request.actor.require_admin("change roles")
    with beside("roles"):
        roles = cleaned(RolesForm(request.POST))["roles"]
        changed = members.set_roles(request.actor, user_id, roles)
    back = reverse("member", args=[request.actor.workspace.slug, changed.user_id])
    return done(request, back, "The roles are saved.")


@page("POST")
def remove(request: PageRequest, user_id: str) -> HttpResponse:
    for_good = "anonymise" in request.POST
    leave = members.anonymise if for_good else members.remove_member
    leave(request.actor, user_id)
    if user_id == request.actor.id:
        return done(request, reverse("workspaces"), "You have left the workspace.")
    back = reverse("members", args=[request.actor.workspace.slug])
    message = (
        "The account is closed, and its name erased." if for_good else "The member is removed."
    )
    return done(request, back, message)


@page("GET", "POST")
def compliance_role(request: PageRequest) -> HttpResponse:
    """Where the Compliance tab leads an admin who lacks that role."""
    actor = request.actor
    actor.require_admin("take the compliance role")
    onward = reverse("requests", args=[actor.workspace.slug])
    if request.method == "POST":
        members.add_member(actor, request.user.username, [Role.COMPLIANCE])
        return done(request, onward, "You have the compliance role.")
    if actor.is_compliance:
        return redirect(onward)
    roles = selectors.roles_by_user(actor)
    holders = [
        each for each in selectors.members(actor) if Role.COMPLIANCE in roles.get(each.user_id, [])
    ]
    return render(request, "workspaces/compliance_role.html", {"holders": holders})
