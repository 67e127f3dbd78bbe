"""What a load balancer or a container's health check asks."""

from collections.abc import Callable
from functools import cache

from django.conf import settings
from django.db import Error, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.http import HttpRequest, HttpResponse, JsonResponse

from memory.web.rate_limits import redis_at


class ProbeMiddleware:
    """Probes come by address and over plain HTTP, so they skip the checks of host and scheme."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path != "/readyz":
            return self.get_response(request)
        return readyz()


def healthz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return JsonResponse({"status": "the database is unreachable"}, status=503)
    return JsonResponse({"status": "ok"})


def readyz() -> HttpResponse:
    """Without its broker the server still answers and loses nothing, so it stays in service."""
    checks = {"database": "ok", "migrations": "ok", "broker": "ok"}
    try:
        if missing_migrations():
            checks["migrations"] = "pending"
    except Error:
        checks |= {"database": "unreachable", "migrations": "unknown"}
    if broker_fault():
        checks["broker"] = "unreachable"
    headers = {"Cache-Control": "no-store"}
    if checks["migrations"] != "ok":
        headers["Retry-After"] = "5"
        return JsonResponse({"status": "unavailable", **checks}, status=503, headers=headers)
    status = "ok" if checks["broker"] == "ok" else "degraded"
    return JsonResponse({"status": status, **checks}, headers=headers)


def missing_migrations() -> set[tuple[str, str]]:
    return _known_migrations() - MigrationRecorder(connection).applied_migrations().keys()


def broker_fault() -> Exception | None:
    try:
        if settings.REDIS_URL:
            redis_at(settings.REDIS_URL).ping()
    except Exception as error:
        return error
    return None


@cache
def _known_migrations() -> set[tuple[str, str]]:
    return set(MigrationLoader(None).graph.nodes)
