"""The routes under a document that open proposals or affect them."""

from typing import Any, ClassVar

from governance.proposals.actions.lock_revoke import revoke, set_lock
from governance.proposals.actions.propose import propose_reach
from governance.proposals.actions.rollback import propose_rollback
from governance.proposals.api import bodies
from governance.proposals.api.proposals import SUBMITTED, ProposalActionView
from governance.proposals.models import Purpose
from memory.documents.api import Document, DocumentActionView
from memory.workspaces.api.base import describe_post
from memory.workspaces.api.idempotency import Outcome


@describe_post("Propose to go back to an earlier version", SUBMITTED)
class RollbackView(ProposalActionView):
    body = bodies.Rollback

    def perform(self, body: dict[str, Any], document: str) -> Outcome:
        return self.submitted(
            propose_rollback(self.actor, document, body["version"], body["rationale"])
        )


class ReachView(ProposalActionView):
    purpose: ClassVar[Purpose]

    def perform(self, body: dict[str, Any], document: str) -> Outcome:
        return self.submitted(
            propose_reach(
                self.actor, document, self.purpose, body["rationale"], agent=body.get("agent", "")
            )
        )


@describe_post("Propose to share a document with another agent", SUBMITTED)
class AttachView(ReachView):
    body, purpose = bodies.Attachment, Purpose.ATTACH


@describe_post("Propose to stop serving a shared document to an agent", SUBMITTED)
class DetachView(ReachView):
    body, purpose = bodies.Attachment, Purpose.DETACH


@describe_post("Propose to stop serving a document at all", SUBMITTED)
class RetireView(ReachView):
    body, purpose = bodies.Rationale, Purpose.RETIRE


@describe_post("Take an entry out, at once and for good", Document)
class RevokeView(DocumentActionView):
    body = bodies.Revocation

    def perform(self, body: dict[str, Any], document: str) -> Outcome:
        return 200, revoke(self.actor, document, body["entry"], body["reason"]).id


@describe_post("Lock an entry against agents, or unlock it", Document)
class LockView(DocumentActionView):
    body = bodies.EntryLock

    def perform(self, body: dict[str, Any], document: str) -> Outcome:
        return 200, set_lock(self.actor, document, body["entry"], lock=body["locked"]).id
