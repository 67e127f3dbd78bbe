"""Routes for those who work the queue."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from governance.proposals import selectors
from governance.proposals.actions import bulk
from governance.proposals.actions.assign import assign
from governance.proposals.actions.decide import reopen
from governance.proposals.api import replies
from governance.proposals.api.proposals import ProposalActionView
from governance.proposals.models import BatchStatus
from memory.web.serializers import Body, Number, Reply, Text, TextOrNull
from memory.workspaces.api.base import ActionView, ApiView, describe_post
from memory.workspaces.api.idempotency import Outcome


class Approvals(Body):
    proposals = serializers.DictField(
        child=Number(), help_text="For each proposal's id, the revision that you read."
    )


class Rejections(Approvals):
    reason = Text(default="", allow_blank=True, help_text="The proposers read this.")


class Rejected(Reply):
    rejected = serializers.ListField(child=Text())


class BulkApproval(Reply):
    id = Text()
    status = serializers.ChoiceField(BatchStatus.values)
    proposals = serializers.ListField(child=Text(), source="proposal_ids")
    detail = Text(help_text="Why none was applied.")
    proposal = TextOrNull(source="culprit", help_text="The one that it failed on.")


class Assignment(Body):
    person = Text(allow_null=True, help_text="A member's name or id. Null makes it everyone's.")


@describe_post("Approve proposals that have no warning: all apply, or none", {202: BulkApproval})
class ApprovalsView(ActionView):
    body = Approvals

    def perform(self, body: dict[str, Any]) -> Outcome:
        return 202, BulkApproval(bulk.approve_all(self.actor, body["proposals"])).data


class BatchView(ApiView):
    @extend_schema(summary="Read how a bulk approval ended", responses=BulkApproval)
    def get(self, request: Request, id: str) -> Response:
        return Response(BulkApproval(selectors.batch(self.actor, id)).data)


@describe_post("Reject proposals, all or none", Rejected)
class RejectionsView(ActionView):
    body = Rejections

    def perform(self, body: dict[str, Any]) -> Outcome:
        rejected = bulk.reject_all(self.actor, body["proposals"], body["reason"])
        return 200, {"rejected": [each.id for each in rejected]}


@describe_post("Assign a proposal to a reviewer", replies.Proposal)
class AssigneeView(ProposalActionView):
    body = Assignment

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return self.shown(200, assign(self.actor, id, body["person"] or ""))


@describe_post("Reopen a rejected proposal (reviewers)", replies.Proposal)
class ReopenView(ProposalActionView):
    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return self.shown(200, reopen(self.actor, id))
