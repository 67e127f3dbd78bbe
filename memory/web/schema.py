from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter

from memory.web.serializers import Body, Problem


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
            operation["responses"]["4XX"] = {
                "description": "Refused, and nothing was stored (RFC 9457).",
                "content": {"application/problem+json": {"schema": problem}},
            }
        return operation
