from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from governance.learning.reflection import models, selectors
from governance.learning.reflection.actions import starting
from governance.learning.reflection.clusters import clusters_of
from memory.web.pagination import list_of
from memory.web.serializers import Body, Number, Reply, Text
from memory.workspaces.api.base import ActionView, ApiView, describe_post
from memory.workspaces.api.idempotency import Outcome


class DraftedProposal(Reply):
    id = Text()
    origin = Text(help_text=f"One of: {', '.join(models.Origin.values)}.")
    evidence = serializers.ListField(child=Text())


class Reflection(Reply):
    id = Text()
    status = Text(help_text=f"One of: {', '.join(models.Progress.values)}.")
    detail = Text(help_text="Why it did less than it might have.")
    proposals = DraftedProposal(many=True)
    records = Number(min_value=0, help_text="Facts and summaries that it wrote.")
    discarded = Number(min_value=0, help_text="Answers, or parts of them, that were not used.")


class Cluster(Reply):
    untrusted = serializers.BooleanField()
    failed = serializers.ListField(child=Text(), help_text="Ids of episodes, the newest first.")
    succeeded = serializers.ListField(child=Text())


class ReflectionSchedule(Body):
    hours = Number(min_value=0, max_value=starting.MOST_HOURS, help_text="0 turns it off.")


def present(reflection: models.Reflection) -> dict[str, Any]:
    return {
        "id": reflection.id,
        "status": reflection.status,
        "detail": reflection.detail,
        "proposals": [
            {
                "id": each.proposal_id,
                "origin": each.origin,
                "evidence": each.proposal.current.evidence,
            }
            for each in reflection.drafted.all()
        ],
        "records": reflection.records,
        "discarded": reflection.discarded,
    }


@describe_post("Start a reflection, or get the one under way (reviewers)", {202: Reflection})
class ReflectionsView(ActionView):
    def perform(self, body: dict[str, Any], agent: str) -> Outcome:
        return 202, present(starting.start(self.actor, agent))


class ReflectionView(ApiView):
    @extend_schema(summary="Read what a reflection did (people only)", responses=Reflection)
    def get(self, request: Request, agent: str, id: str) -> Response:
        return Response(present(selectors.reflection(self.actor, agent, id)))


class ClustersView(ApiView):
    @extend_schema(summary="Group an agent's episodes (people only)", responses=list_of(Cluster))
    def get(self, request: Request, agent: str) -> Response:
        results = [
            {
                "untrusted": cluster.is_untrusted,
                "failed": [each.episode.id for each in cluster.failed],
                "succeeded": [each.episode.id for each in cluster.succeeded],
            }
            for cluster in clusters_of(self.actor, selectors.agent(self.actor, agent))
        ]
        return Response({"results": results, "next": None})


@describe_post("Reflect on a schedule (admins)", ReflectionSchedule)
class ScheduleView(ActionView):
    body = ReflectionSchedule

    def perform(self, body: dict[str, Any], agent: str) -> Outcome:
        starting.set_schedule(self.actor, agent, body["hours"])
        return 200, body
