from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from governance.learning.experiments import actions, selectors
from governance.proposals import selectors as proposals
from governance.proposals.api import replies
from memory.documents.models import Arm, Ending, Experiment
from memory.formats.trials import METRICS, MOST_DAYS, MOST_POINTS, MOST_SHARE
from memory.web.pagination import PageQuery, list_of, list_reply
from memory.web.serializers import Body, Number, Reply, Text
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
    proposal = Text()
    document_id = Text()
    running = serializers.BooleanField()
    started_at = serializers.DateTimeField()
    ends_at = serializers.DateTimeField()
    ended_at = serializers.DateTimeField(allow_null=True)
    ending = serializers.ChoiceField(Ending.values, allow_null=True)
    concluded = serializers.BooleanField(help_text="Whether the result is final.")
    winner = serializers.ChoiceField(Arm.values, allow_null=True)
    breached = serializers.ListField(child=Text())


class TrialWithFigures(Trial):
    figures = TrialFigure(many=True)


def _present(experiment: Experiment) -> dict[str, Any]:
    evaluation = selectors.evaluation_of(experiment)
    return {
        "id": experiment.id,
        "proposal": experiment.candidate.source,
        "document_id": experiment.document_id,
        **experiment.plan.model_dump(exclude={"weights"}),
        "running": experiment.is_running,
        "started_at": experiment.started_at.isoformat(),
        "ends_at": experiment.ends_at.isoformat(),
        "ended_at": experiment.ended_at and experiment.ended_at.isoformat(),
        "ending": experiment.ending or None,
        "concluded": evaluation.concluded_at is not None,
        "winner": evaluation.winner or None,
        "breached": evaluation.breached,
    }


class _ProposalAction(ActionView):
    def reply(self, status: int, result: Any) -> HttpResponseBase:
        return Response(replies.present(proposals.reviewed_proposal(self.actor, result)), status)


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
        return list_reply(request, selectors.experiments(self.actor), _present)


class TrialView(ApiView):
    @extend_schema(summary="Read a trial and its figures", responses=TrialWithFigures)
    def get(self, request: Request, id: str) -> Response:
        experiment = selectors.experiment(self.actor, id)
        return Response(_present(experiment) | {"figures": selectors.figures_of(experiment)})


@describe_post("Stop a trial early, with no winner", Trial)
class StopView(ActionView):
    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        actions.stop(self.actor, id)
        return 200, _present(selectors.experiment(self.actor, id))
