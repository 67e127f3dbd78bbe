from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from governance.proposals import revisions, selectors
from governance.proposals.actions import comments
from governance.proposals.actions.decide import decide, lift_objection
from governance.proposals.actions.propose import Submitted, propose, revise
from governance.proposals.actions.recheck import recheck
from governance.proposals.actions.withdraw import withdraw
from governance.proposals.api import bodies, replies
from governance.proposals.models import OPEN, Proposal, Verdict
from memory.errors import Forbidden, Invalid
from memory.formats.entries import Kind
from memory.web.pagination import list_of, list_reply
from memory.web.serializers import Extended
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.api.base import ActionView, ApiView, describe_post
from memory.workspaces.api.idempotency import Outcome

SUBMITTED = {201: replies.Proposal, 200: replies.Proposal}


class ProposalActionView(ActionView):
    def shown(self, status: int, proposal: Proposal) -> Outcome:
        return status, replies.Proposal(selectors.reviewed_proposal(self.actor, proposal.id)).data

    def submitted(self, submitted: Submitted) -> Outcome:
        return self.shown(200 if submitted.is_repeat else 201, submitted.proposal)


@describe_post("Propose a change; a repeat gets 200 and the earlier proposal", SUBMITTED)
class ProposalsView(ProposalActionView):
    body = bodies.NewProposal

    @extend_schema(
        operation_id="proposals_list",
        summary="List proposals; an agent sees its own",
        parameters=[bodies.ProposalQuery],
        responses=list_of(replies.Proposal),
    )
    def get(self, request: Request) -> Response:
        query = bodies.ProposalQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        found = selectors.reviewed(self.actor)
        if status := query.validated_data.get("status"):
            found = found.filter(status__in=OPEN if status == "open" else [status])
        return list_reply(request, found, replies.Proposal)

    def perform(self, body: dict[str, Any]) -> Outcome:
        return self.submitted(
            propose(
                self.actor,
                body["document"],
                bodies.draft_in(body),
                kind=Kind(body["kind"]) if body.get("kind") else None,
                subject=body.get("subject"),
                agent=body.get("agent"),
            )
        )


class ProposalView(ApiView):
    @extend_schema(
        summary="Read a proposal's status, checks and decisions", responses=replies.Proposal
    )
    def get(self, request: Request, id: str) -> Response:
        return Response(replies.Proposal(selectors.reviewed_proposal(self.actor, id)).data)


class DiffView(ApiView):
    @extend_schema(summary="Read what a proposal changes (people only)", responses=replies.Diff)
    def get(self, request: Request, id: str) -> Response:
        proposal = selectors.proposal(self.actor, id)
        if self.actor.agent:
            raise Forbidden("Proposed text is never served to an agent.")
        note_viewing(self.actor, [proposal.subject_id])
        revision = proposal.current
        edits = revisions.merged_into_base(proposal, revision).edits
        return Response(replies.Diff(Extended(proposal.current, edits=edits)).data)


@describe_post("Revise an open proposal, which voids its approvals", {201: replies.Proposal})
class RevisionsView(ProposalActionView):
    body = bodies.NewRevision

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        proposal = selectors.proposal(self.actor, id)
        fixed = {
            "document": (proposal.name, proposal.document_id),
            "kind": (proposal.kind,),
            "subject": (proposal.subject and proposal.subject.external_id,),
        }
        for field, values in fixed.items():
            if body.get(field) not in (None, *values):
                raise Invalid(f"A revision cannot change the proposal's {field}.")
        return self.shown(201, revise(self.actor, id, bodies.draft_in(body)))


@describe_post("Approve, reject or request changes", {201: replies.Proposal})
class DecisionsView(ProposalActionView):
    body = bodies.NewDecision

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        proposal = decide(
            self.actor,
            id,
            Verdict(body["decision"]),
            body["revision"],
            reason=body["reason"] or "",
            waive=body["waive"],
            closing=body.get("close"),
        )
        return self.shown(201, proposal)


@describe_post("Lift an objection (its reviewer, or an admin)", replies.Proposal)
class LiftView(ProposalActionView):
    def perform(self, body: dict[str, Any], id: str, decision: str) -> Outcome:
        return self.shown(200, lift_objection(self.actor, id, decision))


@describe_post("Withdraw a proposal", replies.Proposal)
class WithdrawView(ProposalActionView):
    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return self.shown(200, withdraw(self.actor, id))


@describe_post("Run a proposal's checks again", replies.Proposal)
class RecheckView(ProposalActionView):
    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return self.shown(200, recheck(self.actor, id))


@describe_post("Comment, for other people to read", {201: replies.Proposal})
class CommentsView(ProposalActionView):
    body = bodies.NewComment

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        comment = comments.comment(self.actor, id, body["text"], entry=body["entry"])
        return self.shown(201, comment.proposal)
