from django.utils import timezone

from governance.proposals import events, selectors, topics
from governance.proposals.actions.decide import require_in_person
from governance.proposals.models import SecondReview
from memory.clean_input import clean_note
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked


def answer(actor: Actor, review_id: str, *, would_approve: bool, reason: str = "") -> SecondReview:
    """Say what you would have decided. It changes nothing, but admins hear of a disputed change."""
    with locked(actor.workspace):
        review = selectors.second_review(actor, review_id)
        require_in_person(actor)
        review.reviewer, review.decided_at = actor.id, timezone.now()
        review.agrees = would_approve == review.was_approved
        review.reason = clean_note(reason, "A reason", required=False)
        review.save()
        events.record(events.REVIEWED_AGAIN, actor, review.proposal, agrees=review.agrees)
        if review.was_approved and not review.agrees:
            topics.tell(topics.DISPUTED, actor, review.proposal, urgent=True)
    return review
