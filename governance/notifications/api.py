from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from governance.notifications import actions, models, selectors
from memory.web.pagination import PageQuery, list_of, list_reply, whole_list
from memory.web.serializers import Body, Flag, Reply, Text
from memory.workspaces.api.administration import SecretView
from memory.workspaces.api.base import ActionView, ApiView, QueryView, describe_post
from memory.workspaces.api.idempotency import Outcome

_TOPICS_HELP = "Names from `/topics`. With none, it takes every topic, later ones too."


class NewChannel(Body):
    name = Text()
    format = serializers.ChoiceField(models.Format.values)
    url = Text(help_text="Stored encrypted, and never shown again.")
    topics = serializers.ListField(child=Text(), default=list, help_text=_TOPICS_HELP)


class ChannelChange(Body):
    name = Text(required=False)
    url = Text(required=False)
    topics = serializers.ListField(child=Text(), required=False, help_text=_TOPICS_HELP)


class Rotation(Body):
    overlap = Flag(default=True, help_text="The old secret signs too, for 24 hours.")


class Topic(Reply):
    name = Text()
    title = Text()
    audience = Text(help_text="Who is e-mailed when it is urgent.")


class Channel(Reply):
    id = Text()
    name = Text()
    format = Text()
    url_hint = Text()
    topics = serializers.ListField(child=Text(), help_text=_TOPICS_HELP)
    is_failing = Flag()
    paused_at = serializers.DateTimeField(allow_null=True)
    old_secret_until = serializers.DateTimeField(allow_null=True)
    created_at = serializers.DateTimeField()


class ChannelWithSecret(Channel):
    secret = Text(allow_null=True, help_text="Given once: an idempotent retry gets null.")


class Delivery(Reply):
    id = Text(help_text="Also the webhook-id.")
    channel_id = Text(allow_null=True)
    user_id = Text(source="member.user_id", allow_null=True, help_text="Who is e-mailed.")
    topic = Text()
    target = Text()
    state = Text(help_text=", ".join(models.State.values))
    attempts = serializers.IntegerField()
    outcome = Text(help_text="Why the last attempt failed, or why none was made.")
    created_at = serializers.DateTimeField()
    attempted_at = serializers.DateTimeField(allow_null=True)


class DeliveryQuery(PageQuery):
    channel = Text(required=False)
    state = Text(required=False, help_text=", ".join(models.State.values))


class TopicsView(ApiView):
    @extend_schema(summary="List the topics that a channel can take", responses=list_of(Topic))
    def get(self, request: Request) -> Response:
        self.actor.require_admin("manage channels")
        return Response(whole_list(Topic, selectors.topics()))


@describe_post("Add a channel", {201: ChannelWithSecret})
class ChannelsView(SecretView):
    body = NewChannel

    @extend_schema(
        summary="List channels",
        operation_id="channels_list",
        parameters=[PageQuery],
        responses=list_of(Channel),
    )
    def get(self, request: Request) -> Response:
        return list_reply(request, selectors.channels(self.actor), Channel)

    def perform(self, body: dict[str, Any]) -> Outcome:
        channel, self.secret = actions.add_channel(self.actor, **body)
        return 201, Channel(channel).data


class ChannelView(ApiView):
    @extend_schema(summary="Read a channel", responses=Channel)
    def get(self, request: Request, channel_id: str) -> Response:
        return Response(Channel(selectors.channel(self.actor, channel_id)).data)

    @extend_schema(summary="Change a channel", request=ChannelChange, responses=Channel)
    def patch(self, request: Request, channel_id: str) -> Response:
        body = ChannelChange(data=request.data)
        body.is_valid(raise_exception=True)
        channel = actions.change_channel(self.actor, channel_id, **body.validated_data)
        return Response(Channel(channel).data)

    @extend_schema(summary="Delete a channel, and its log", responses={204: None})
    def delete(self, request: Request, channel_id: str) -> Response:
        actions.delete_channel(self.actor, channel_id)
        return Response(status=204)


@describe_post("Pause a channel", Channel)
class PauseView(ActionView):
    def perform(self, body: dict[str, Any], channel_id: str) -> Outcome:
        return 200, Channel(actions.set_paused(self.actor, channel_id, True)).data


@describe_post("Resume a channel", Channel)
class ResumeView(ActionView):
    def perform(self, body: dict[str, Any], channel_id: str) -> Outcome:
        return 200, Channel(actions.set_paused(self.actor, channel_id, False)).data


@describe_post("Make a new signing secret", ChannelWithSecret)
class RotateView(SecretView):
    body = Rotation

    def perform(self, body: dict[str, Any], channel_id: str) -> Outcome:
        channel, self.secret = actions.rotate_secret(self.actor, channel_id, **body)
        return 200, Channel(channel).data


@describe_post("Send a test message, and wait for the outcome", Delivery)
class SendTestView(QueryView):
    """Each request sends a new one."""

    # An ActionView would hold a transaction open for as long as the call took.
    def answer(self, body: dict[str, Any], channel_id: str) -> object:
        return Delivery(actions.send_test(self.actor, channel_id)).data


class DeliveriesView(ApiView):
    @extend_schema(
        summary="List deliveries", parameters=[DeliveryQuery], responses=list_of(Delivery)
    )
    def get(self, request: Request) -> Response:
        query = DeliveryQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        terms = {name: query.validated_data.get(name, "") for name in ("channel", "state")}
        rows = selectors.deliveries(self.actor, **terms)
        return list_reply(request, rows, Delivery)


@describe_post("Send a message again", {202: Delivery})
class RedeliverView(ActionView):
    def perform(self, body: dict[str, Any], delivery_id: str) -> Outcome:
        return 202, Delivery(actions.redeliver(self.actor, delivery_id)).data
