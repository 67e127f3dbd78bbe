"""What the routes for running a workspace share."""

from typing import Any, ClassVar

from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from memory.errors import Forbidden
from memory.web.serializers import Body
from memory.workspaces import token_limits
from memory.workspaces.api.base import ActionView, ApiView


class MembersOnly(ApiView):
    """As a page does, it takes members alone, and wants a second factor where policy does."""

    #: It only takes access away, which must not wait for a new token.
    is_emergency: ClassVar[bool] = False

    def check_permissions(self, request: Request) -> None:
        if (made_at := self.actor.token_made_at) is None:
            raise Forbidden("This route takes a person's token, and not an agent's key.")
        if request.method not in SAFE_METHODS and not self.is_emergency:
            token_limits.require_second_factor(self.actor, made_at)


class SecretView(ActionView):
    """The secret joins the reply after that has been stored for retries, which get null."""

    secret_field: ClassVar[str] = "secret"
    secret = ""

    def reply(self, status: int, result: Any) -> Response:
        return Response(result | {self.secret_field: self.secret or None}, status)


def checked(shape: type[Body], data: object) -> dict[str, Any]:
    """The values of a query string, or of the body of a PUT or PATCH."""
    given = shape(data=data)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)
