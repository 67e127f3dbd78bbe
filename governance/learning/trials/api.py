from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from governance.learning.trials import actions, selectors
from governance.proposals import selectors as proposals
from governance.proposals.api import replies
from memory.documents.models import Arm, Ending
from memory.documents.models import Trial as StoredTrial
from memory.formats.trial_plan import METRICS, MOST_DAYS, MOST_POINTS, MOST_SHARE
from memory.web.pagination import PageQuery, list_of, list_reply
from memory.web.serializers import Body, ChoiceOrNull, Extended, Number, Reply, Text, Timestamp
from memory.workspaces.api.base import ActionView, ApiView, describe_post
from memory.workspaces.api.idempotency import Outcome


class SeenRevision(Body):
    revision = Number(help_text="The revision that you read.")


class NewTrial(SeenRevision):
    share = Number(max_value=MOST_SHARE, help_text="The percentage of subjects to get it.")
    days = Number(max_value=MOST_DAYS)
    guards = serializers.DictField(
        child=Number(min_value=0, max_value=MOST_POINTS),
        default=actions.USUAL_PLAN.guards,
        help_text=f"The points in 100 that it may lose on any of: {', '.join(METRICS)}.",
    )


class TrialInterval(Reply):
    mean = serializers.FloatField(help_text="Metrics run from 0 to 1, so a point is 0.01.")
    low = serializers.FloatField(help_text="Of a 95% interval, with each subject counted once.")
    high = serializers.FloatField()


class TrialArm(Reply):
    subjects = serializers.IntegerField()
    level = TrialInterval(allow_null=True, help_text="Null with fewer than five subjects.")


class TrialFigure(Reply):
    metric = serializers.ChoiceField(METRICS)
    guard = serializers.IntegerField(
        allow_null=True, help_text="The points in 100 that it may lose."
    )
    control = TrialArm()
    candidate = TrialArm()
    difference = TrialInterval(allow_null=True, help_text="The candidate less the control.")


class Trial(replies.TrialTerms):
    id = Text()
    proposal = Text(source="candidate.source")
    document_id = Text()
    running = serializers.BooleanField(source="is_running")
    started_at = Timestamp()
    ends_at = Timestamp()
    ended_at = Timestamp(allow_null=True)
    ending = ChoiceOrNull(Ending.values)
    concluded = serializers.BooleanField(help_text="Whether the result is final.")
    winner = ChoiceOrNull(Arm.values)
    breached = serializers.ListField(child=Text())

    def to_representation(self, instance: StoredTrial) -> dict[str, Any]:
        conclusion = selectors.conclusion_of(instance)
        shown = Extended(
            instance,
            **dict(instance.plan),
            concluded=conclusion.concluded_at is not None,
            winner=conclusion.winner,
            breached=conclusion.breached,
        )
        return super().to_representation(shown)


class TrialWithFigures(Trial):
    figures = TrialFigure(many=True)


class _ProposalAction(ActionView):
    def reply(self, status: int, result: Any) -> HttpResponseBase:
        return Response(
            replies.Proposal(proposals.reviewed_proposal(self.actor, result)).data, status
        )


@describe_post("Plan a trial, as a new revision to approve", {201: replies.Proposal})
class PlanView(_ProposalAction):
    body = NewTrial

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return 201, actions.plan(self.actor, id, **body).id


@describe_post("Call off a trial that has not started", replies.Proposal)
class CancelView(_ProposalAction):
    body = SeenRevision

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return 200, actions.cancel(self.actor, id, body["revision"]).id


class TrialsView(ApiView):
    @extend_schema(
        summary="List trials",
        operation_id="trials_list",
        parameters=[PageQuery],
        responses=list_of(Trial),
    )
    def get(self, request: Request) -> Response:
        return list_reply(request, selectors.trials(self.actor), Trial)


class TrialView(ApiView):
    @extend_schema(summary="Read a trial and its figures", responses=TrialWithFigures)
    def get(self, request: Request, id: str) -> Response:
        trial = selectors.trial(self.actor, id)
        return Response(TrialWithFigures(Extended(trial, figures=selectors.figures_of(trial))).data)


@describe_post("Stop a trial early, with no winner", Trial)
class StopView(ActionView):
    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        actions.stop(self.actor, id)
        return 200, Trial(selectors.trial(self.actor, id)).data
