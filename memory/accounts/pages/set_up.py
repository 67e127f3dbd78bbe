from typing import Any

from django import forms
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import UsernameField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from memory import limits
from memory.accounts import recent_sign_in, selectors
from memory.accounts.actions import set_up
from memory.accounts.pages.base import confirm_first, let_in, new_password_field
from memory.clean_input import clean_name
from memory.errors import Forbidden, Invalid
from memory.web.forms import beside, cleaned
from memory.workspaces.actors import Actor
from memory.workspaces.models import User
from memory.workspaces.pages.base import PageRequest, account_page, done


class WorkspaceForm(forms.Form):
    name = forms.CharField(
        label="Workspace name",
        max_length=limits.NAME_CHARACTERS,
        help_text="A workspace holds your agents, and the people who review their changes.",
        widget=forms.TextInput({"autocomplete": "off", "autofocus": True}),
    )
    solo = forms.BooleanField(
        label="I work alone",
        required=False,
        help_text="One approval is then always enough, and it may be your own. Otherwise nobody "
        "approves their own proposal, and a high-risk one needs two people. You can change this "
        "later, under Settings, Policy.",
    )


class WorkspaceAndAccountForm(WorkspaceForm):
    username = UsernameField(
        label="Your user name",
        max_length=limits.NAME_CHARACTERS,
        help_text="You sign in with it, and it stands beside what you approve.",
    )
    password = new_password_field()

    def __init__(self, *args: Any, user: User | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_username(self) -> str:
        try:
            username = clean_name(self.cleaned_data["username"], "A user name")
        except Invalid as fault:
            raise forms.ValidationError(fault.detail) from None
        if selectors.name_is_taken(username, self.user):
            raise forms.ValidationError(selectors.NAME_TAKEN)
        return username


@require_http_methods(["GET", "HEAD", "POST"])
def first_workspace(request: HttpRequest, secret: str) -> HttpResponse:
    set_up.check_link(secret)
    if request.method != "POST":
        return _show(request, WorkspaceAndAccountForm(initial={"solo": True}))
    given = cleaned(WorkspaceAndAccountForm(request.POST))
    with beside("name"):
        founder = set_up.claim_server(secret, **given)
    assert founder.user
    return done(request, let_in(request, founder.user, "password", _start(founder))["Location"])


@account_page("GET", "POST")
def another_workspace(request: PageRequest) -> HttpResponse:
    user = request.user
    if not user.may_create_workspaces:
        raise Forbidden("Only someone who has been made an admin may create a workspace.")
    if selectors.is_sample_visitor(user):
        return _leave_sample(request)
    if request.method == "GET":
        return _show(request, WorkspaceForm())
    given = cleaned(WorkspaceForm(request.POST))
    with beside("name"):
        return done(request, _start(set_up.found_workspace(user, **given)))


def _leave_sample(request: PageRequest) -> HttpResponse:
    if detour := confirm_first(request, request.path):
        return detour
    if request.method == "GET":
        return _show(request, WorkspaceAndAccountForm(initial={"solo": True}))
    given = cleaned(WorkspaceAndAccountForm(request.POST, user=request.user))
    with beside("name"):
        founder = set_up.leave_sample(request.user, **given)
    update_session_auth_hash(request, request.user)
    recent_sign_in.forget_link(request)
    return done(request, _start(founder))


def _show(request: HttpRequest, form: WorkspaceForm) -> HttpResponse:
    return render(request, "accounts/set_up.html", {"form": form})


def _start(founder: Actor) -> str:
    return reverse("start", args=[founder.workspace.slug])
