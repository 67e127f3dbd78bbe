from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.request import Request

from memory.errors import Forbidden
from memory.web import rate_limits
from memory.workspaces.actors import Actor, Via
from memory.workspaces.hashing import hash_secret
from memory.workspaces.models import Key
from memory.workspaces.prepared import Prepared

#: Noting every use would turn each read into a write.
LAST_USE_PRECISION = timedelta(minutes=10)


@Prepared
def _keys_with(secret_hash: str) -> QuerySet[Key]:
    found = Key.objects.filter(secret_hash=secret_hash)
    return found.select_related("workspace", "agent", "member").order_by()


class KeyAuthentication(BaseAuthentication):
    """Turns a bearer key into an Actor, as ``request.auth``. Cookies count for nothing here."""

    def authenticate(self, request: Request) -> tuple[None, Actor]:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            raise NotAuthenticated("Send a key or token as `Authorization: Bearer KEY`.")
        key = next(iter(_keys_with(hash_secret(secret.strip()))), None)
        if key is None:
            raise AuthenticationFailed("This key is not known.")
        if key.state != "active":
            raise AuthenticationFailed(f"This key is {key.state}.")
        if key.agent and key.agent.suspended_at:
            raise Forbidden("This agent is suspended. An admin can resume it.", code="suspended")
        rate_limits.spend(key.id, request.method or "", request.path)

        now = timezone.now()
        if key.last_used_at is None or now - key.last_used_at > LAST_USE_PRECISION:
            Key.objects.filter(id=key.id).update(last_used_at=now)
        if key.agent:
            return None, Actor(key.workspace, Via.KEY, agent=key.agent)
        return None, Actor(key.workspace, Via.TOKEN, key.member, token_made_at=key.created_at)

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class KeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = KeyAuthentication
    name = "key"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "An agent's key or a token."}
