from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, TypeVar, cast

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from memory.web.serializers import Body
from memory.workspaces.actors import Actor
from memory.workspaces.api import idempotency
from memory.workspaces.api.idempotency import Outcome


class ApiView(APIView):
    """A route that needs a key. Actions and selectors decide what its actor may do."""

    @property
    def actor(self) -> Actor:
        return cast(Actor, self.request.auth)


class FileView(ApiView):
    """It answers in a format of its own, so its caller need not accept JSON, as refusals are."""

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)


class PostView(ApiView):
    body: ClassVar[type[Body]] = Body

    def validated(self) -> dict[str, Any]:
        return dict(self.body.shared().run_validation(self.request.data))


class QueryView(PostView):
    """A read that is a POST to keep its terms out of the URL. A retry is simply answered anew."""

    def post(self, request: Request, **route: str) -> HttpResponseBase:
        return Response(self.answer(self.validated(), **route))

    def answer(self, body: dict[str, Any], *args: Any, **route: Any) -> object:
        raise NotImplementedError


class ActionView(PostView):
    """A POST that changes something, and so honours Idempotency-Key."""

    def post(self, request: Request, **route: str) -> HttpResponseBase:
        values = self.validated()
        status, result = idempotency.once(
            self.actor,
            request,
            values,
            lambda: partial(self.perform, self.prepare(values), **route),
        )
        return self.reply(status, result)

    def prepare(self, body: dict[str, Any]) -> dict[str, Any]:
        """What ``perform`` is given. An outside call belongs here, before any transaction."""
        return body

    def perform(self, body: dict[str, Any], *args: Any, **route: Any) -> Outcome:
        """Do the work, and give the status and a JSON result, which a retry gets again."""
        raise NotImplementedError

    def reply(self, status: int, result: Any) -> HttpResponseBase:
        """A view that answers with memory stores ids as its result and reads the text here,
        so that a retry never serves what has since been revoked."""
        return Response(result, status)


View = TypeVar("View", bound=type[PostView])


def describe_post(summary: str, responses: Any) -> Callable[[View], View]:
    return extend_schema_view(post=extend_schema(summary=summary, responses=responses))
