"""Choosing the decisions that someone else is to review again, blind."""

from contextlib import suppress

from governance.proposals import chance
from governance.proposals.models import Proposal, SecondReview, Status
from memory.workspaces.policy import BrokenPolicy


def offer_for_second_review(proposal: Proposal) -> None:
    """Call it when a person's decision has applied or rejected the proposal."""
    workspace = proposal.workspace
    with suppress(BrokenPolicy):
        share = workspace.policy.second_review_share
        if proposal.changes_text and not workspace.solo and chance.happens(share):
            SecondReview.objects.get_or_create(
                proposal=proposal, defaults={"was_approved": proposal.status == Status.APPLIED}
            )
