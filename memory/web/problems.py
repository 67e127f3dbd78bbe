"""API errors as RFC 9457 problems."""

from collections.abc import Iterator
from http import HTTPStatus
from itertools import islice
from typing import Any

from django.http import Http404, JsonResponse
from rest_framework import exceptions
from rest_framework.views import set_rollback

from memory.errors import NotFound, Refusal
from memory.web.serializers import SHOWN_FAULTS


def problem(status: int, detail: str, code: str, **extra: object) -> JsonResponse:
    body = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "detail": detail,
        "code": code,
    }
    return JsonResponse(body | extra, status=status, content_type="application/problem+json")


def problem_for(refusal: Refusal) -> JsonResponse:
    response = problem(refusal.status, refusal.detail, refusal.code, **refusal.extra)
    for name, value in refusal.headers.items():
        response[name] = value
    return response


def exception_handler(error: Exception, context: dict[str, Any]) -> JsonResponse | None:
    set_rollback()
    if isinstance(error, Http404):
        error = NotFound("There is no such thing.")
    if isinstance(error, Refusal):
        return problem_for(error)
    if isinstance(error, exceptions.ValidationError):
        faults = list(islice(_faults(error.detail, ""), SHOWN_FAULTS))
        detail = " ".join(f"{where[1:]}: {what}" if where else what for where, what in faults)
        errors = [{"pointer": f"#{where}", "detail": what} for where, what in faults]
        return problem(400, detail, "invalid", errors=errors)
    if isinstance(error, exceptions.APIException):
        response = problem(
            error.status_code, str(error.detail), error.default_code.replace("_", "-")
        )
        if challenge := getattr(error, "auth_header", None):
            response["WWW-Authenticate"] = challenge
        return response
    return None


def _faults(detail: Any, pointer: str) -> Iterator[tuple[str, str]]:
    if isinstance(detail, str):
        yield pointer, str(detail)
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        if key == "non_field_errors" or (isinstance(detail, list) and isinstance(inner, str)):
            yield from _faults(inner, pointer)
        else:
            yield from _faults(inner, f"{pointer}/{str(key).replace('~', '~0').replace('/', '~1')}")
