from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from governance.learning.ranker import models, selectors
from governance.learning.ranker.actions import training_exports
from governance.learning.ranker.actions.fit import fit_ranker
from memory.web.pagination import PageQuery, list_of, list_reply
from memory.web.serializers import Body, Reply, Text
from memory.workspaces.api.base import ActionView, ApiView, describe_post
from memory.workspaces.api.idempotency import Outcome


class RankerFit(Reply):
    id = Text()
    result = serializers.ChoiceField(models.FitResult.values)
    detail = Text(source="get_result_display")
    runs = serializers.IntegerField(help_text="Those that used some of their records, not all.")
    held_out = serializers.IntegerField()
    in_force = serializers.DictField()
    fitted = serializers.DictField()
    figures = serializers.DictField(
        help_text="On held-out runs: `before`, `after`, `gain`, and its 95% `low` and `high`."
    )
    proposal = Text(help_text="Empty unless the weights were proposed.")


@describe_post("Fit an agent's ranker, and propose it if it does better", {201: RankerFit})
class FitView(ActionView):
    def perform(self, body: dict[str, Any], agent: str) -> Outcome:
        return 201, RankerFit(fit_ranker(self.actor, agent)).data


class NewTrainingExport(Body):
    agent = Text(help_text="A name or an id.")
    recipient = Text(help_text="Who gets the data. Subjects are told this name if they ask.")
    purpose = Text()


class TrainingExport(Reply):
    id = Text()
    agent = Text(source="agent_id")
    status = serializers.ChoiceField(models.ExportStatus.values)
    requester = Text()
    recipient = Text()
    purpose = Text()
    decided_by = Text()
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField()


class _ExportAction(ActionView):
    def reply(self, status: int, result: Any) -> HttpResponseBase:
        return Response(TrainingExport(selectors.export(self.actor, result)).data, status)


@describe_post("Ask to export an agent's training data", {201: TrainingExport})
class ExportsView(_ExportAction):
    body = NewTrainingExport

    @extend_schema(
        summary="List exports of training data",
        parameters=[PageQuery],
        responses=list_of(TrainingExport),
    )
    def get(self, request: Request) -> Response:
        return list_reply(request, selectors.exports(self.actor), TrainingExport)

    def perform(self, body: dict[str, Any]) -> Outcome:
        return 201, training_exports.request(self.actor, body.pop("agent"), **body).id


@describe_post("Approve an export of training data", TrainingExport)
class ApproveView(_ExportAction):
    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return 200, training_exports.approve(self.actor, id).id


@describe_post("Refuse an export of training data, or take its approval back", TrainingExport)
class RejectView(_ExportAction):
    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return 200, training_exports.reject(self.actor, id).id


class DownloadView(ApiView):
    @extend_schema(
        summary="Download approved training data, a record a line",
        responses={(200, "application/jsonl"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, id: str) -> HttpResponseBase:
        return training_exports.download(self.actor, id)
