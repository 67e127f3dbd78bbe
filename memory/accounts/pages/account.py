"""A person's own password, address and tokens."""

from django import forms
from django.conf import settings
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from memory.accounts import recent_sign_in, throttle
from memory.accounts.actions import people
from memory.accounts.pages.base import PASSWORD_HELP, confirm_first
from memory.accounts.selectors import uses_sso
from memory.errors import Conflict
from memory.web.forms import beside, cleaned
from memory.workspaces import selectors
from memory.workspaces.actions import sign_in
from memory.workspaces.actors import Actor, Via
from memory.workspaces.models import User
from memory.workspaces.pages import second_factor
from memory.workspaces.pages.base import PageRequest, account_page, done


class NewAddressForm(forms.Form):
    email = forms.CharField(
        label="New address",
        max_length=254,
        help_text="Nothing changes until you open the link that is sent there.",
        widget=forms.EmailInput({"autocomplete": "email"}),
    )


@account_page("GET", "POST")
def account(request: PageRequest) -> HttpResponse:
    if request.method == "POST":
        return _set_password(request)
    tokens = [
        (member.workspace, selectors.keys(Actor.person(member, Via.BROWSER)).filter(member=member))
        for member in selectors.memberships(request.user)
    ]
    context = {
        "form": _password_form(request),
        "tokens": tokens,
        "has_second_factor": second_factor.app_of(request.user.id),
        "mails": settings.SENDS_MAIL,
        "sso": settings.SSO,
        "uses_sso": uses_sso(request.user),
    }
    return render(request, "accounts/account.html", context)


@account_page("GET", "POST")
def address(request: PageRequest) -> HttpResponse:
    if detour := confirm_first(request, request.path):
        return detour
    if request.method == "GET":
        return render(request, "accounts/address.html", {"form": NewAddressForm()})
    with beside("email"):
        wanted = people.clean_address(cleaned(NewAddressForm(request.POST))["email"])
    throttle.count(request, "manage_email")
    people.ask_to_change_address(request.user, wanted)
    return done(request, reverse("account"), "To finish, open the link that we sent there.")


@account_page("GET", "POST")
def confirm_address(request: PageRequest, token: str) -> HttpResponse:
    if request.method == "GET":
        context = {"address": people.address_in(request.user, token)}
        return render(request, "accounts/address_confirm.html", context)
    people.change_address(request.user, token)
    return done(request, reverse("account"), "Your address is set.")


def reworded(form: "SetPasswordForm[User]") -> "SetPasswordForm[User]":
    form.fields["new_password1"].help_text = PASSWORD_HELP
    form.fields["new_password2"].help_text = ""
    form.fields["new_password2"].label = "New password again"
    return form


def _set_password(request: PageRequest) -> HttpResponse:
    if uses_sso(request.user):
        raise Conflict("This account signs in with single sign-on, and needs no password.")
    if not request.user.has_usable_password() and (detour := confirm_first(request, request.path)):
        return detour
    throttle.count(request, "change_password")
    sign_in.set_password(request.user, cleaned(_password_form(request))["new_password1"])
    update_session_auth_hash(request, request.user)
    recent_sign_in.forget_link(request)
    return done(request, reverse("account"), "Your password is set. Other sessions have ended.")


def _password_form(request: PageRequest) -> "SetPasswordForm[User]":
    # A link is how someone who has forgotten their password gets back in.
    asks_for_old = request.user.has_usable_password() and not recent_sign_in.came_by_link(request)
    form_class = PasswordChangeForm if asks_for_old else SetPasswordForm
    return reworded(form_class(request.user, request.POST if request.method == "POST" else None))
