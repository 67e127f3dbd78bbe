"""The three routes of outside CI. They take a check key, which no other route does."""

from typing import Any, cast

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from governance.evaluation.authentication import CheckKeyAuthentication
from governance.evaluation.tester import Tester
from governance.proposals.actions.ci_results import POSTABLE, post_check
from governance.proposals.checks import ci
from governance.proposals.models import CheckStatus
from memory.documents.models import KIND_CHOICES
from memory.web.pagination import PageQuery, list_of, list_reply
from memory.web.serializers import Body, Extended, Number, Reply, Text
from memory.workspaces.api.base import ActionView, ApiView, describe_post
from memory.workspaces.api.idempotency import Outcome

_STATUSES = [status.value for status in POSTABLE]


class Untested(Reply):
    id = Text(help_text="The proposal's.")
    revision = Number(source="current.number")
    document = Text(source="name")
    kind = serializers.ChoiceField(KIND_CHOICES)


class Candidate(Untested):
    digest = Text(help_text="Send it back with the result.")
    text = Text()
    files = serializers.DictField(required=False, help_text="A skill's: text, or `{base64}`.")
    executable = serializers.ListField(child=Text(), required=False)


class NewCheck(Body):
    digest = Text(help_text="Of the candidate that was tested.")
    status = serializers.ChoiceField(_STATUSES)
    summary = Text(default="", allow_blank=True, help_text="Shown to people only.")
    url = Text(default="", allow_blank=True, help_text="Where people can read the log.")


class PostedCheck(Reply):
    verifier = Text()
    status = serializers.ChoiceField(_STATUSES)
    revision = Number(source="revision.number")


class TesterView(ApiView):
    authentication_classes = [CheckKeyAuthentication]

    @property
    def tester(self) -> Tester:
        return cast(Tester, self.actor)


class UntestedView(TesterView):
    @extend_schema(
        operation_id="ci_proposals_list",
        summary="List the proposals whose current revision lacks this key's check",
        parameters=[PageQuery],
        responses=list_of(Untested),
    )
    def get(self, request: Request) -> Response:
        return list_reply(request, ci.untested(self.tester), Untested)


class CandidateView(TesterView):
    @extend_schema(summary="Fetch the document as the proposal would leave it", responses=Candidate)
    def get(self, request: Request, id: str) -> Response:
        proposal = ci.proposal(self.tester, id)
        return Response(Candidate(Extended(proposal, **ci.candidate(proposal))).data)


@describe_post("Post this key's check on the candidate that was fetched", {201: PostedCheck})
class ChecksView(TesterView, ActionView):
    body = NewCheck

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        status = CheckStatus(body["status"])
        check = post_check(
            self.tester, id, body["digest"], status, summary=body["summary"], url=body["url"]
        )
        return 201, PostedCheck(check).data
