from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter

from memory.web.serializers import Body, Problem

_PROBLEMS = {
    "4XX": "Refused, and nothing was stored (RFC 9457).",
    "503": "The database or disk is out of service. Try again after `Retry-After` seconds.",
}


class Schema(AutoSchema):
    """Adds to each route's description what holds for them all."""

    def get_request_serializer(self) -> Any:
        body = getattr(self.view, "body", Body)
        return None if body is Body else body

    def get_override_parameters(self) -> list[Any]:
        if self.method != "POST":
            return []
        description = "Makes a retry safe. The first reply is kept for 24 hours."
        return [OpenApiParameter("Idempotency-Key", str, "header", description=description)]

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            problem = self.resolve_serializer(Problem(), "response").ref
            for status, description in _PROBLEMS.items():
                operation["responses"][status] = {
                    "description": description,
                    "content": {"application/problem+json": {"schema": problem}},
                }
        return operation
