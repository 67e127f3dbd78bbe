from governance.evaluation.selectors import is_past_token_cap, judge_of
from governance.proposals import selectors
from governance.proposals.checks import schedule
from governance.proposals.gate import lifecycle, reassess
from governance.proposals.models import Proposal, Status
from memory.documents import selectors as documents
from memory.errors import Conflict
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

RECHECKABLE = (Status.PENDING, Status.BLOCKED, Status.CHANGES_REQUESTED)


def recheck(actor: Actor, proposal_id: str) -> Proposal:
    """Run every check again, as after a verifier errored or the policy changed."""
    with locked(actor.workspace):
        proposal = selectors.proposal(actor, proposal_id)
        documents.require_review(actor, proposal.document, "run the checks again")
        if proposal.status not in RECHECKABLE:
            raise Conflict(f"A proposal that is {proposal.status} cannot be checked again.")
        lifecycle.move(actor, proposal, Status.CHECKING)
        schedule.start(proposal)
    return proposal


def judge_what_waits(actor: Actor) -> None:
    actor.require_admin("have the judge read what is waiting")
    with locked(actor.workspace):
        if judge_of(actor.workspace) and not is_past_token_cap(actor.workspace):
            reassess.after_judge(actor)
