from allauth.account.adapter import get_adapter
from allauth.account.internal.flows.reauthentication import is_reauthentication_required
from allauth.account.utils import perform_login
from django import forms
from django.contrib.auth import logout
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest, HttpResponse
from django.utils.http import urlencode

from memory.workspaces.models import User
from memory.workspaces.pages.base import done

PASSWORD_HELP = "At least 12 characters, and not a common one."


def new_password_field() -> forms.CharField:
    return forms.CharField(
        strip=False,
        validators=[validate_password],
        help_text=PASSWORD_HELP,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


def let_in(request: HttpRequest, user: User, way: str, onward: str | None) -> HttpResponse:
    """The one way to sign someone in. It asks for their second factor first, if they have one."""
    if request.user.is_authenticated:
        logout(request)
    answer: HttpResponse = perform_login(
        request, user, redirect_url=onward, signal_kwargs={"way": way}
    )
    return answer


def confirm_first(request: HttpRequest, back: str) -> HttpResponse | None:
    """Ask for the password or a code, unless one was given lately.

    allauth's own decorator would keep the posted form, passwords included, in the session.
    """
    if not is_reauthentication_required(request, app="allauth.account"):
        return None
    method = get_adapter().get_reauthentication_methods(request.user)[0]
    return done(request, f"{method['url']}?{urlencode({'next': back})}")
