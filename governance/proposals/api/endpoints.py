"""Endpoints by API. They are here because a new judge reads the proposals that are waiting."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from governance.evaluation import selectors
from governance.evaluation.actions import endpoints
from governance.evaluation.models import MOST_SECONDS, USUAL_SECONDS, Use
from governance.evaluation.providers import PROVIDERS
from governance.proposals.actions.recheck import judge_what_waits
from memory.web.pagination import list_of, whole_list
from memory.web.serializers import (
    Body,
    Extended,
    Flag,
    Number,
    Reply,
    Text,
    TextOrNull,
    without_nulls,
)
from memory.workspaces.api.administration import MembersOnly, checked
from memory.workspaces.api.base import QueryView, describe_post


class EndpointSetting(Body):
    url = Text(default="", help_text="By default, the provider's own.")
    provider = serializers.ChoiceField(
        [*filter(None, PROVIDERS)],
        required=False,
        allow_null=True,
        help_text="With none, any OpenAI-compatible address.",
    )
    model = Text(required=False, allow_null=True, help_text="For all but the runner.")
    key = Text(
        required=False,
        write_only=True,
        help_text="A model's API key, or a runner's signing secret. If it is left out, the "
        "stored one stays, unless the scheme, host or port changes.",
    )
    seconds = Number(default=USUAL_SECONDS, max_value=MOST_SECONDS, help_text="The time-out.")
    renew = Flag(default=False, help_text="Make the runner a new signing secret.")


class Endpoint(Reply):
    use = Text(help_text=", ".join(Use.values))
    provider = TextOrNull()
    url = Text()
    model = TextOrNull()
    has_key = Flag()
    seconds = Number()
    updated_at = serializers.DateTimeField()


class SavedEndpoint(Endpoint):
    secret = TextOrNull(help_text="A signing secret that was made for the runner just now.")


class EndpointTried(Reply):
    seconds = serializers.FloatField(help_text="How long its answer took.")


class EndpointsView(MembersOnly):
    @extend_schema(
        summary="List the workspace's own endpoints",
        operation_id="endpoints_list",
        responses=list_of(Endpoint),
    )
    def get(self, request: Request) -> Response:
        self.actor.require_admin("see endpoints")
        return Response(whole_list(Endpoint, selectors.endpoints(self.actor).order_by("use")))


class EndpointView(MembersOnly):
    @extend_schema(summary="Read an endpoint", responses=Endpoint)
    def get(self, request: Request, use: str) -> Response:
        self.actor.require_admin("see endpoints")
        return Response(Endpoint(selectors.endpoint(self.actor, use)).data)

    @extend_schema(
        summary="Set an endpoint, without calling it",
        request=EndpointSetting,
        responses=SavedEndpoint,
    )
    def put(self, request: Request, use: str) -> Response:
        given = without_nulls(checked(EndpointSetting, request.data))
        secret = endpoints.set_endpoint(self.actor, use, **given)
        if use == Use.JUDGE:
            judge_what_waits(self.actor)
        saved = Extended(selectors.endpoint(self.actor, use), secret=secret)
        return Response(SavedEndpoint(saved).data)

    @extend_schema(summary="Remove an endpoint", responses={204: None})
    def delete(self, request: Request, use: str) -> Response:
        endpoints.remove_endpoint(self.actor, use)
        return Response(status=204)


@describe_post("Call an endpoint with a sample, and wait for its answer", EndpointTried)
class TryView(MembersOnly, QueryView):
    """Each request makes a new call."""

    def answer(self, body: dict[str, Any], use: str) -> object:
        return EndpointTried({"seconds": endpoints.try_endpoint(self.actor, use)}).data
