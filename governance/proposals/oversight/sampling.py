"""The draws for drills and second reviews, which nobody must be able to foresee."""

from contextlib import suppress
from random import Random, SystemRandom

from governance.proposals.models import Proposal, SecondReview, Status
from memory.workspaces.locking import needs_lock
from memory.workspaces.policy import BrokenPolicy

source: Random = SystemRandom()


def happens(share: float) -> bool:
    return source.random() < share


@needs_lock
def offer_for_second_review(proposal: Proposal) -> None:
    """Call it when a person's decision has applied or rejected the proposal."""
    workspace = proposal.workspace
    with suppress(BrokenPolicy):
        share = workspace.policy.second_review_share
        if proposal.changes_text and not workspace.solo and happens(share):
            SecondReview.objects.get_or_create(
                proposal=proposal, defaults={"was_approved": proposal.status == Status.APPLIED}
            )
