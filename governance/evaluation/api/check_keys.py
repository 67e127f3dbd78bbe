"""The keys with which outside CI posts its checks."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from governance.evaluation import selectors
from governance.evaluation.actions import check_keys
from memory.web.pagination import PageQuery, list_of, list_reply
from memory.web.serializers import Text, TextOrNull
from memory.workspaces.api.administration import MembersOnly, SecretView
from memory.workspaces.api.base import ActionView, describe_post
from memory.workspaces.api.idempotency import Outcome
from memory.workspaces.api.keys import GIVEN_ONCE, AnyKey, Lifetime
from memory.workspaces.hashing import hash_secret


class NewCheckKey(Lifetime):
    check = Text(help_text="As in the policy: `tests`, or `tests@track-parcel`.")


class CheckKey(AnyKey):
    name = Text()
    document = TextOrNull()


class IssuedCheckKey(CheckKey):
    key = Text(allow_null=True, help_text=GIVEN_ONCE)


@describe_post("Issue a key for an outside check", {201: IssuedCheckKey})
class CheckKeysView(MembersOnly, SecretView):
    body = NewCheckKey
    secret_field = "key"

    @extend_schema(summary="List check keys", parameters=[PageQuery], responses=list_of(CheckKey))
    def get(self, request: Request) -> Response:
        self.actor.require_admin("see keys for outside checks")
        return list_reply(request, selectors.check_keys(self.actor), CheckKey)

    def perform(self, body: dict[str, Any]) -> Outcome:
        self.secret = check_keys.issue_check_key(self.actor, **body)
        issued = selectors.check_keys(self.actor).get(secret_hash=hash_secret(self.secret))
        return 201, CheckKey(issued).data


@describe_post("Revoke a check key", CheckKey)
class RevokeView(MembersOnly, ActionView):
    is_emergency = True

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        check_keys.revoke_check_key(self.actor, id)
        return 200, CheckKey(selectors.check_keys(self.actor).get(id=id)).data
