"""Who outside CI is. Only the routes made for it accept its key, and they accept no other."""

from typing import Any

from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.request import Request

from governance.evaluation.models import CheckKey
from governance.evaluation.tester import Tester
from memory.workspaces.actors import Via
from memory.workspaces.api.authentication import LAST_USE_PRECISION
from memory.workspaces.hashing import hash_secret


class CheckKeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, Tester]:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            raise NotAuthenticated("Send a check key as `Authorization: Bearer KEY`.")
        keys = CheckKey.objects.select_related("workspace")
        key = keys.filter(secret_hash=hash_secret(secret.strip())).first()
        if key is None:
            raise AuthenticationFailed("This route takes a check key, and this is not one.")
        if key.state != "active":
            raise AuthenticationFailed(f"This key is {key.state}.")
        now = timezone.now()
        if key.last_used_at is None or now - key.last_used_at > LAST_USE_PRECISION:
            keys.filter(id=key.id).update(last_used_at=now)
        return None, Tester(key.workspace, Via.KEY, key=key)

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class CheckKeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = CheckKeyAuthentication
    name = "checkKey"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "Outside CI's key for a check."}
