from allauth.socialaccount.providers.openid_connect import views
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST
from requests import RequestException

from memory.accounts import throttle
from memory.accounts.pages.base import confirm_first
from memory.errors import Conflict, NotFound


@require_POST
def start(request: HttpRequest, provider_id: str) -> HttpResponse:
    _require_provider()
    if request.user.is_authenticated and (detour := confirm_first(request, reverse("account"))):
        return detour
    throttle.count(request, "login")
    try:
        onward = views.login(request, provider_id)["Location"]
    except (RequestException, KeyError):
        raise Conflict("The identity provider did not answer as one. Try again later.") from None
    # Under form-action 'self', a browser would not follow a redirect from a form to the provider.
    response = render(request, "accounts/leaving.html", {"onward": onward, "sso": settings.SSO})
    response["Refresh"] = f"0; url={onward}"
    return response


@require_GET
def callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    _require_provider()
    try:
        response: HttpResponse = views.callback(request, provider_id)
    except RequestException:
        raise Conflict("The identity provider did not answer. Try again later.") from None
    return response


def _require_provider() -> None:
    if not settings.SSO:
        raise NotFound("This server has no single sign-on.")
