from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from governance.drift import models
from governance.drift.alarms import actions, selectors
from governance.drift.alarms.sentences import sentence
from governance.drift.metrics import gauges, prometheus
from memory.web.pagination import PageQuery, list_of, list_reply
from memory.web.serializers import Reply, Text
from memory.workspaces.api.base import ActionView, ApiView, FileView, describe_post
from memory.workspaces.api.idempotency import Outcome


class Alarm(Reply):
    id = Text()
    kind = Text(help_text=f"One of: {', '.join(models.AlarmKind.values)}.")
    state = Text(help_text="One of: open, acknowledged, cleared.")
    message = serializers.SerializerMethodField()
    agent = Text(source="agent_id", allow_null=True)
    document = Text(source="document_id", allow_null=True)
    proposal = Text(source="proposal_id", allow_null=True, help_text="The rollback that it opened.")
    figures = serializers.DictField(child=serializers.FloatField())
    raised_at = serializers.DateTimeField()

    def get_message(self, alarm: models.Alarm) -> str:
        return sentence(alarm)


class AlarmsView(ApiView):
    @extend_schema(
        summary="List the alarms that stand", parameters=[PageQuery], responses=list_of(Alarm)
    )
    def get(self, request: Request) -> Response:
        return list_reply(request, selectors.active(self.actor), Alarm)


@describe_post("Acknowledge an alarm", Alarm)
class AcknowledgeView(ActionView):
    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return 200, Alarm(actions.acknowledge(self.actor, id)).data


class MetricsView(FileView):
    @extend_schema(summary="Read the workspace's metrics", responses={(200, "text/plain"): str})
    def get(self, request: Request) -> HttpResponse:
        text = prometheus.as_text(gauges.readings(self.actor))
        return HttpResponse(text, content_type=prometheus.CONTENT_TYPE)
