from governance.proposals import selectors
from governance.proposals.gate import lifecycle, merge_queue
from governance.proposals.models import Proposal, Status
from memory.errors import Forbidden
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked


def may_withdraw(actor: Actor, proposal: Proposal) -> bool:
    return actor.id == proposal.proposer or actor.is_admin


def withdraw(actor: Actor, proposal_id: str) -> Proposal:
    with locked(actor.workspace):
        proposal = selectors.proposal(actor, proposal_id)
        if not may_withdraw(actor, proposal):
            raise Forbidden("Only its proposer or an admin may withdraw a proposal.")
        lifecycle.require_open(proposal)
        lifecycle.move(actor, proposal, Status.WITHDRAWN)
        merge_queue.advance(actor, proposal)
    return proposal
