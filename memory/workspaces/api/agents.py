from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.web.pagination import PageQuery, list_of, list_reply
from memory.web.serializers import Body, Flag, Reply, Text, TextOrNull
from memory.workspaces import selectors
from memory.workspaces.actions import agents
from memory.workspaces.api.administration import MembersOnly, checked
from memory.workspaces.api.base import ActionView, describe_post
from memory.workspaces.api.idempotency import Outcome
from memory.workspaces.models import MemoryKind

_KINDS_HELP = "The kinds of record that it may keep, and of document that it may propose."


class _AgentSettings(Body):
    single_user = Flag(required=False, help_text="Only one person ever talks to it.")
    allowed_kinds = serializers.ListField(
        child=serializers.ChoiceField(MemoryKind.values), required=False, help_text=_KINDS_HELP
    )


class AgentChange(_AgentSettings):
    name = Text(required=False, help_text="A new name. The old one still leads to it.")


class NewAgent(_AgentSettings):
    name = Text()


class Suspension(Body):
    reason = Text()


class Agent(Reply):
    id = Text()
    name = Text()
    single_user = Flag()
    allowed_kinds = serializers.ListField(child=Text(), source="kinds", help_text=_KINDS_HELP)
    suspended = Flag(source="is_suspended")
    suspended_at = serializers.DateTimeField(allow_null=True)
    suspension_reason = TextOrNull()
    created_at = serializers.DateTimeField()


class _AgentAction(MembersOnly, ActionView):
    """A retry shows the agent as it now is, so it cannot say "suspended" of one since resumed."""

    def reply(self, status: int, result: Any) -> Response:
        return Response(Agent(selectors.agent(self.actor, result)).data, status)


@describe_post("Add an agent", {201: Agent})
class AgentsView(_AgentAction):
    body = NewAgent

    @extend_schema(
        summary="List agents",
        operation_id="agents_list",
        parameters=[PageQuery],
        responses=list_of(Agent),
    )
    def get(self, request: Request) -> Response:
        return list_reply(request, selectors.agents(self.actor), Agent)

    def perform(self, body: dict[str, Any]) -> Outcome:
        return 201, agents.create_agent(self.actor, **body).id


class AgentView(MembersOnly):
    @extend_schema(summary="Read an agent", responses=Agent)
    def get(self, request: Request, agent: str) -> Response:
        return Response(Agent(selectors.agent(self.actor, agent)).data)

    @extend_schema(summary="Change an agent", request=AgentChange, responses=Agent)
    def patch(self, request: Request, agent: str) -> Response:
        body = dict(checked(AgentChange, request.data))
        changed = agents.change_agent(self.actor, agent, new_name=body.pop("name", None), **body)
        return Response(Agent(changed).data)


@describe_post("Suspend an agent, from its next request", Agent)
class SuspendView(_AgentAction):
    body = Suspension
    is_emergency = True

    def perform(self, body: dict[str, Any], agent: str) -> Outcome:
        return 200, agents.suspend(self.actor, agent, body["reason"]).id


@describe_post("End an agent's suspension", Agent)
class ResumeView(_AgentAction):
    def perform(self, body: dict[str, Any], agent: str) -> Outcome:
        return 200, agents.resume(self.actor, agent).id
