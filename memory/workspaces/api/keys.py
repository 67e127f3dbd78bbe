"""Agents' keys and people's tokens. No token makes another, which would outlive its revocation."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.web.pagination import PageQuery, list_of, list_reply
from memory.web.serializers import Body, Number, Reply, Text
from memory.workspaces import selectors
from memory.workspaces.actions import keys
from memory.workspaces.api.administration import MembersOnly, SecretView
from memory.workspaces.api.base import ActionView, describe_post
from memory.workspaces.api.idempotency import Outcome
from memory.workspaces.hashing import hash_secret

GIVEN_ONCE = "Given once: an idempotent retry gets null."


class Lifetime(Body):
    days = Number(default=keys.DEFAULT_DAYS, max_value=keys.MOST_DAYS)


class NewKey(Lifetime):
    label = Text(default="", allow_blank=True, help_text="Where it will be used.")


class AnyKey(Reply):
    id = Text()
    last_four = Text()
    state = Text(help_text="active, expired, revoked")
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField()
    revoked_at = serializers.DateTimeField(allow_null=True)
    last_used_at = serializers.DateTimeField(allow_null=True, help_text="To ten minutes.")


class Key(AnyKey):
    agent_id = Text(allow_null=True)
    user_id = Text(source="member.user_id", allow_null=True, help_text="Whose token it is.")
    label = Text()


class IssuedKey(Key):
    key = Text(allow_null=True, help_text=GIVEN_ONCE)


@describe_post("Issue an agent a key", {201: IssuedKey})
class AgentKeysView(MembersOnly, SecretView):
    body = NewKey
    secret_field = "key"

    @extend_schema(summary="List an agent's keys", parameters=[PageQuery], responses=list_of(Key))
    def get(self, request: Request, agent: str) -> Response:
        self.actor.require_admin("see agents' keys")
        held = selectors.keys(self.actor).filter(agent=selectors.agent(self.actor, agent))
        return list_reply(request, held, Key)

    def perform(self, body: dict[str, Any], agent: str) -> Outcome:
        self.secret = keys.issue_key(self.actor, agent, **body)
        return 201, Key(selectors.keys(self.actor).get(secret_hash=hash_secret(self.secret))).data


class KeysView(MembersOnly):
    @extend_schema(
        summary="List your tokens or, as an admin, all keys and tokens",
        parameters=[PageQuery],
        responses=list_of(Key),
    )
    def get(self, request: Request) -> Response:
        return list_reply(request, selectors.keys(self.actor), Key)


@describe_post("Revoke a key or token, from its next request", Key)
class RevokeView(MembersOnly, ActionView):
    is_emergency = True

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return 200, Key(keys.revoke_key(self.actor, id)).data
