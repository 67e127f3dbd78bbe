"""How, and how long ago, a session signed in."""

import time

from django.http import HttpRequest

_SIGNED_IN_AT = "signed_in_at"
_LINK_USED_AT = "link_used_at"


def note_sign_in(request: HttpRequest, *, by_link: bool) -> None:
    request.session[_SIGNED_IN_AT] = time.time()
    if by_link:
        request.session[_LINK_USED_AT] = time.time()


def just_signed_in(request: HttpRequest) -> bool:
    return _age(request, _SIGNED_IN_AT) < 600


def came_by_link(request: HttpRequest) -> bool:
    return _age(request, _LINK_USED_AT) < 3600


def forget_link(request: HttpRequest) -> None:
    request.session.pop(_LINK_USED_AT, None)


def _age(request: HttpRequest, key: str) -> float:
    return time.time() - float(request.session.get(key, 0))
