import logging
import re
import time
from collections.abc import Callable
from http import HTTPMethod
from uuid import uuid4

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from mnemogate.runtime import logs

logger = logging.getLogger("mnemogate.requests")

# As proxies make them. Anything freer could carry words into the log.
_PROXYS_ID = re.compile(r"[0-9a-fA-F-]{32,36}")


class RequestLogMiddleware:
    """Gives each request an id, which its answer and all that it logs carry."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        given = request.META.get("HTTP_X_REQUEST_ID", "") if settings.PROXIES else ""
        request_id = given if _PROXYS_ID.fullmatch(given) else uuid4().hex
        request.META[logs.REQUEST_ID] = request_id
        token, began = logs.request_id.set(request_id), time.perf_counter()
        try:
            response = self.get_response(request)
            if logger.isEnabledFor(logging.INFO):
                _log(request, response, time.perf_counter() - began)
        finally:
            logs.request_id.reset(token)
        response["X-Request-ID"] = request_id
        return response


def _log(request: HttpRequest, response: HttpResponse, seconds: float) -> None:
    facts = {
        "method": request.method if request.method in HTTPMethod.__members__ else "other",
        "route": logs.route_of(request),
        "status": response.status_code,
        "ms": round(seconds * 1000, 1),
    }
    if actor := getattr(request, "auth", None):
        facts |= {"workspace": actor.workspace_id, "actor": actor.id}
    logger.info("%(method)s %(route)s %(status)s", facts, extra={"facts": facts})
