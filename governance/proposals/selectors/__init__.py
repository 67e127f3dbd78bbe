"""Reads of proposals, limited to what the actor may see."""

from governance.proposals.selectors.visibility import (
    batch,
    pauses,
    proposal,
    proposals,
    rereads,
    reviewed,
    reviewed_proposal,
    second_review,
    second_reviews,
    unanswered_reviews,
    with_fresh,
)

__all__ = [
    "batch",
    "pauses",
    "proposal",
    "proposals",
    "rereads",
    "reviewed",
    "reviewed_proposal",
    "second_review",
    "second_reviews",
    "unanswered_reviews",
    "with_fresh",
]
