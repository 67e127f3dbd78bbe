"""All that a proposal has ever cited."""

from governance.proposals.models import Proposal
from memory.records.embargoes import incidents_holding


def incidents_behind(proposal: Proposal) -> list[str]:
    """Dropping a citation from a later revision does not undo what the record taught."""
    cited = set(proposal.current.evidence)
    if proposal.current.number > 1:
        cited.update(*proposal.revisions.values_list("evidence", flat=True))
    if proposal.repeats:
        cited.update(proposal.repeat_evidence.values_list("record", flat=True))
    return sorted({each for ids in incidents_holding(cited).values() for each in ids})
