"""What every page for signed-in people shares."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect

from memory.errors import Forbidden, NotFound
from memory.formats.storable import check_storable
from memory.workspaces import selectors
from memory.workspaces.actors import Actor, Via
from memory.workspaces.models import User
from memory.workspaces.pages import second_factor

View = Callable[..., HttpResponseBase]


class PageRequest(HttpRequest):
    """A request from someone signed in. Only pages inside a workspace have ``actor``."""

    actor: Actor
    user: User


def account_page(*methods: str) -> Callable[[View], View]:
    """Make a view a page for anyone who is signed in. By default it takes only GET."""

    def decorate(view: View) -> View:
        @require_http_methods(methods or ("GET", "HEAD"))
        @wraps(view)
        def wrapper(request: HttpRequest, **route: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                if is_htmx(request):
                    raise Forbidden("You are signed out. Sign in in another tab, then try again.")
                return redirect_to_login(request.get_full_path())
            for _, values in request.POST.lists():
                for value in values:
                    check_storable(value, "The form")
            return view(request, **route)

        return wrapper

    return decorate


def page(*methods: str) -> Callable[[View], View]:
    """Make a view a page of a workspace: it gets ``request.actor`` and, by default, only GET.

    Forms are posted by htmx. A refusal is shown above the form, which keeps what was typed.
    """

    def decorate(view: View) -> View:
        @account_page(*methods)
        @wraps(view)
        def wrapper(request: PageRequest, workspace: str, **route: Any) -> HttpResponseBase:
            member = selectors.memberships(request.user).filter(workspace__slug=workspace).first()
            if member is None:
                raise NotFound("There is no such workspace, or you are not a member of it.")
            request.actor = Actor.person(member, Via.BROWSER)
            if detour := second_factor.detour(request, member):
                if is_htmx(request):
                    raise Forbidden(f"{second_factor.REQUIRED} Open it in another tab to give one.")
                return done(request, detour)
            return view(request, **route)

        return wrapper

    return decorate


def is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def done(request: HttpRequest, url: str, message: str = "") -> HttpResponse:
    """Go on to a page after a POST. The message rides in a cookie, so it must not quote memory."""
    if message:
        messages.success(request, message)
    return HttpResponseClientRedirect(url) if is_htmx(request) else redirect(url)


def context(request: HttpRequest) -> dict[str, object]:
    """The context processor behind ``actor``, ``workspace`` and the menu's other workspaces."""
    actor: Actor | None = getattr(request, "actor", None)
    if actor is None:
        return {}
    others = selectors.memberships(cast(User, request.user)).exclude(workspace=actor.workspace)
    return {"actor": actor, "workspace": actor.workspace, "other_memberships": others}
