from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from governance.learning.reflection import models, selectors
from governance.learning.reflection.actions.schedule import MOST_HOURS, set_schedule, start
from governance.learning.reflection.clusters import clusters_of
from memory.web.pagination import list_of, whole_list
from memory.web.serializers import Body, Number, Reply, Text
from memory.workspaces.api.base import ActionView, ApiView, describe_post
from memory.workspaces.api.idempotency import Outcome


class DraftedProposal(Reply):
    id = Text(source="proposal_id")
    origin = Text(help_text=f"One of: {', '.join(models.Origin.values)}.")
    evidence = serializers.ListField(child=Text(), source="proposal.current.evidence")


class Reflection(Reply):
    id = Text()
    status = Text(help_text=f"One of: {', '.join(models.Progress.values)}.")
    detail = Text(help_text="Why it did less than it might have.")
    proposals = DraftedProposal(source="drafted", many=True)
    records = Number(min_value=0, help_text="Facts and summaries that it wrote.")
    discarded = Number(min_value=0, help_text="Answers, or parts of them, that were not used.")


class _EpisodeId(Text):
    def to_representation(self, value: Any) -> str:
        return str(value.episode.id)


class Cluster(Reply):
    untrusted = serializers.BooleanField(source="is_untrusted")
    failed = serializers.ListField(
        child=_EpisodeId(), help_text="Ids of episodes, the newest first."
    )
    succeeded = serializers.ListField(child=_EpisodeId())


class ReflectionSchedule(Body):
    hours = Number(min_value=0, max_value=MOST_HOURS, help_text="0 turns it off.")


@describe_post("Start a reflection, or get the one under way (reviewers)", {202: Reflection})
class ReflectionsView(ActionView):
    def perform(self, body: dict[str, Any], agent: str) -> Outcome:
        return 202, Reflection(start(self.actor, agent)).data


class ReflectionView(ApiView):
    @extend_schema(summary="Read what a reflection did (people only)", responses=Reflection)
    def get(self, request: Request, agent: str, id: str) -> Response:
        return Response(Reflection(selectors.reflection(self.actor, agent, id)).data)


class ClustersView(ApiView):
    @extend_schema(summary="Group an agent's episodes (people only)", responses=list_of(Cluster))
    def get(self, request: Request, agent: str) -> Response:
        clusters = clusters_of(self.actor, selectors.agent(self.actor, agent))
        return Response(whole_list(Cluster, clusters))


@describe_post("Reflect on a schedule (admins)", ReflectionSchedule)
class ScheduleView(ActionView):
    body = ReflectionSchedule

    def perform(self, body: dict[str, Any], agent: str) -> Outcome:
        set_schedule(self.actor, agent, body["hours"])
        return 200, body
