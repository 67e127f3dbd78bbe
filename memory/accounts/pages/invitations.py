from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from memory.accounts import selectors, throttle
from memory.accounts.actions import invitations
from memory.accounts.pages.base import let_in, new_password_field
from memory.web.forms import beside, cleaned
from memory.web.pagination import Page
from memory.workspaces.pages.base import PageRequest, done, page
from memory.workspaces.pages.members import RolesForm


class InvitationForm(RolesForm):
    email = forms.CharField(
        label="E-mail address", max_length=254, widget=forms.EmailInput({"autocomplete": "off"})
    )


class NewAccountForm(forms.Form):
    name = forms.CharField(
        label="Your name",
        max_length=60,
        help_text="Colleagues will see it, with four digits added.",
        widget=forms.TextInput({"autocomplete": "nickname"}),
    )
    password = new_password_field()


@page("GET", "POST")
def index(request: PageRequest) -> HttpResponse:
    actor = request.actor
    actor.require_admin("invite people")
    context: dict[str, object] = {"form": InvitationForm(), "mails": settings.SENDS_MAIL}
    template = "accounts/invitations.html"
    if request.method == "POST":
        throttle.count(request, "invite")
        given = cleaned(InvitationForm(request.POST))
        with beside("email"):
            link = invitations.invite(actor, given["email"], given["roles"])
        context |= {"link": link, "invited": given["email"]}
        template = "accounts/invitation_list.html"
    context |= {"page": Page.of(request, selectors.invitations(actor))}
    return render(request, template, context | {"days": invitations.LIFETIME.days})


@page("POST")
def revoke(request: PageRequest, invitation_id: str) -> HttpResponse:
    invitations.revoke(request.actor, invitation_id)
    back = reverse("member-invitations", args=[request.actor.workspace.slug])
    return done(request, back, "The invitation is revoked.")


@require_http_methods(["GET", "HEAD", "POST"])
def accept(request: HttpRequest, secret: str) -> HttpResponse:
    if request.method == "POST":
        throttle.count(request, "accept_invitation")
    invitation = selectors.invitation_with(secret)
    onward = invitation.workspace.get_absolute_url()
    if request.method == "POST" and request.user.is_authenticated:
        invitations.accept(invitation, request.user)
        return done(request, onward, "You have joined the workspace.")
    form = NewAccountForm(request.POST or None)
    has_account = invitations.invited_account(invitation) is not None
    if not has_account and form.is_valid():
        user = invitations.accept_as_new(invitation, **form.cleaned_data)
        welcome = f"Welcome. Next time, sign in with your e-mail address, or as {user.username}."
        messages.success(request, welcome)
        return let_in(request, user, "password", onward)
    context = {
        "invitation": invitation,
        "form": form,
        "has_account": has_account,
        "sso": settings.SSO,
    }
    return render(request, "accounts/invitation.html", context)
