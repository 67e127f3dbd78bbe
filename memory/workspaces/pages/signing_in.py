import time

from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET

from memory.workspaces.actions import sign_in

_LINK_USED_AT = "link_used_at"
_FRESH_SECONDS = 3600


@require_GET
def with_link(request: HttpRequest, secret: str) -> HttpResponse:
    member = sign_in.use_link(secret)
    login(request, member.user, backend="django.contrib.auth.backends.ModelBackend")
    request.session[_LINK_USED_AT] = time.time()
    return redirect(member.workspace)


def came_by_link(request: HttpRequest) -> bool:
    """Whether this session used a sign-in link within the last hour."""
    return time.time() - float(request.session.get(_LINK_USED_AT, 0)) < _FRESH_SECONDS


def forget_link(request: HttpRequest) -> None:
    request.session.pop(_LINK_USED_AT, None)
