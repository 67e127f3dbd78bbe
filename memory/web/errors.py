"""Errors in the form that the caller can read: a problem for the API, a page for a person."""

import sys

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from audit.signing_key import LostKey
from memory.errors import Forbidden, Invalid, NotFound, Refusal, Unavailable
from memory.web.outages import is_outage
from memory.web.problems import problem_for

OUTAGE_RETRY_SECONDS = 5
_TITLES = {
    403: "That is not allowed",
    404: "Not found",
    429: "Too many attempts",
    500: "Something went wrong",
    503: "Out of service for now",
}


class ServerFault(Refusal):
    status = 500
    default_code = "server-error"


def refuse(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if request.path.startswith("/api/"):
        return problem_for(refusal)
    if "HX-Request" in request.headers:
        # The script shows this above the page, which stays as it is, with what was typed.
        return HttpResponse(refusal.detail, "text/plain", refusal.status, headers=refusal.headers)
    context = {"title": _TITLES.get(refusal.status, "That was not done"), "detail": refusal.detail}
    page = render_to_string("error.html", context)
    return HttpResponse(page, status=refusal.status, headers=refusal.headers)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(
        request,
        Invalid(
            "The request is malformed, has too many fields or files, or names a host that this "
            "server does not answer for (see MNEMOGATE_URL)."
        ),
    )


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(request, Forbidden("This form has expired. Reload the page and try again."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, NotFound("There is nothing at this address."))


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if isinstance(error, LostKey):
        return refuse(request, ServerFault(f"This needs the server's operator. {error}"))
    if is_outage(error):
        detail = (
            "The server's database or disk is out of service, and it did not finish this. Try "
            "again shortly. Through the API, send the same Idempotency-Key."
        )
        return refuse(request, Unavailable(detail, OUTAGE_RETRY_SECONDS))
    return refuse(
        request, ServerFault("The server failed, and did not finish this. Its log has the cause.")
    )
