"""What a proposal becomes once its checks have answered."""

from governance.proposals.gate import lifecycle, merge_queue, reassess, risk
from governance.proposals.gate.requirements import GateStatus
from governance.proposals.models import Proposal, Status
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock


@needs_lock
def conclude(system: Actor, proposal: Proposal) -> None:
    """Give it the risk and status that its checks call for. Outside CI may post one at any time."""
    if proposal.status == Status.APPROVED:
        merge_queue.advance(system, proposal)
    elif proposal.is_open and proposal.status != Status.CONFLICTED:
        gate = GateStatus(proposal)
        proposal.risk, _ = risk.assess(proposal, gate.findings)
        # A result that comes late undoes an approval only if it finds something.
        is_approved = proposal.status in (Status.ON_TRIAL, Status.AWAITING_MERGE)
        goes_on = is_approved and not gate.open_warnings
        status = Status(proposal.status) if goes_on else Status.PENDING
        if gate.blocks:
            status = Status.BLOCKED
        elif any(each.revision_id == proposal.current_id for each in gate.objections):
            status = Status.CHANGES_REQUESTED
        if status == proposal.status:
            proposal.save(update_fields=["risk"])
        else:
            is_ready = status == Status.PENDING and gate.is_met
            lifecycle.move(system, proposal, status, reassess.READY if is_ready else "")
