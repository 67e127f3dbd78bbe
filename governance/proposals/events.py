from audit.log import EventType
from governance.proposals.models import Proposal, Status, Verdict
from memory.workspaces.actors import Actor

OPENED = EventType("proposal.opened", "opened")
REVISED = EventType("proposal.revised", "revised")
REPEATED = EventType("proposal.repeated", "repeated")
COMMENTED = EventType("proposal.commented", "commented on")
CHECK_POSTED = EventType("check.posted", "posted a check on")
WAIVED = EventType("finding.waived", "waived a warning on")
REDACTED = EventType("proposal.redacted", "redacted the text of")
REREAD_ASKED = EventType("entry.look_asked", "asked reviewers to reread an entry of")
REREAD = EventType("entry.looked_at", "reread an entry of")
OBJECTION_LIFTED = EventType("decision.lifted", "lifted an objection to")
APPROVAL_VOIDED = EventType("decision.voided", "cancelled an approval of")
OBJECTION_CARRIED = EventType("decision.carried", "carried an earlier objection over to")
REOPENED = EventType("proposal.reopened", "reopened")
ASSIGNED = EventType("proposal.assigned", "changed who is to review")
BATCH_OPENED = EventType("batch.opened", "approved, if they pass together, the proposals of")
BATCH_FAILED = EventType("batch.failed", "applied none of")
REVIEWED_AGAIN = EventType("decision.second_review", "gave a blind second review of")
DRILL_REVEALED = EventType("drill.revealed", "revealed as planted on purpose")
PAUSED = EventType("agent.paused", "held the proposals of")
UNPAUSED = EventType("agent.unpaused", "released the held proposals of")

MERGED = EventType("proposal.merged", "found on the default branch")
UNMERGED = EventType("proposal.unmerged", "no longer found on the default branch")
AUTHORS_NAMED = EventType("proposal.authors_named", "named authors of")

DECIDED = {
    Verdict.APPROVE: EventType("decision.approve", "approved"),
    Verdict.REJECT: EventType("decision.reject", "rejected"),
    Verdict.REQUEST_CHANGES: EventType("decision.request_changes", "requested changes to"),
}

BECAME = {
    status: EventType(f"proposal.{status}", phrase)
    for status, phrase in {
        Status.CHECKING: "started the checks again on",
        Status.PENDING: "put up for review",
        Status.BLOCKED: "blocked",
        Status.CHANGES_REQUESTED: "sent back",
        Status.CONFLICTED: "found a conflict in",
        Status.APPROVED: "gave the last approval needed to",
        Status.ON_TRIAL: "put on trial",
        Status.AWAITING_MERGE: "left until its branch is merged",
        Status.APPLIED: "applied",
        Status.REJECTED: "closed",
        Status.WITHDRAWN: "withdrew",
        Status.EXPIRED: "closed as expired",
    }.items()
}


def record(event: EventType, actor: Actor, proposal: Proposal, **data: object) -> None:
    event.record(
        actor,
        proposal.id,
        document=proposal.document_id or "",
        revision=proposal.current.number,
        **data,
    )
