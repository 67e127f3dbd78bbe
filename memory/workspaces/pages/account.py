"""A person's own password and tokens."""

from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from memory.web.forms import cleaned
from memory.workspaces import selectors
from memory.workspaces.actions import sign_in
from memory.workspaces.actors import Actor, Via
from memory.workspaces.models import User
from memory.workspaces.pages import signing_in
from memory.workspaces.pages.base import PageRequest, account_page, done


@account_page("GET", "POST")
def account(request: PageRequest) -> HttpResponse:
    form = _password_form(request)
    if request.method == "POST":
        sign_in.set_password(request.user, cleaned(form)["new_password1"])
        update_session_auth_hash(request, request.user)
        signing_in.forget_link(request)
        return done(request, reverse("account"), "Your password is set. Other sessions have ended.")
    tokens = [
        (member.workspace, selectors.keys(Actor.person(member, Via.BROWSER)).filter(member=member))
        for member in selectors.memberships(request.user)
    ]
    return render(request, "accounts/account.html", {"form": form, "tokens": tokens})


def _password_form(request: PageRequest) -> "SetPasswordForm[User]":
    # A link is how someone who has forgotten their password gets back in.
    asks_for_old = request.user.has_usable_password() and not signing_in.came_by_link(request)
    form_class = PasswordChangeForm if asks_for_old else SetPasswordForm
    form = form_class(request.user, request.POST if request.method == "POST" else None)
    form.fields["new_password1"].help_text = "At least 12 characters, and not a common one."
    form.fields["new_password2"].help_text = ""
    form.fields["new_password2"].label = "New password again"
    return form
