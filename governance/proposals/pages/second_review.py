from django.http import HttpResponse
from django.shortcuts import render

from governance.proposals import selectors
from governance.proposals.actions import second_reviews
from governance.proposals.pages.review_context import Reading, ReviewScreen
from memory.errors import Invalid
from memory.workspaces import selectors as people
from memory.workspaces.pages.base import PageRequest, done, page


@page("GET", "POST")
def second_review(request: PageRequest, review_id: str) -> HttpResponse:
    actor, form = request.actor, request.POST
    if request.method == "POST":
        if form.get("answer") not in ("approve", "reject"):
            raise Invalid("Say whether you would approve or reject it.")
        review = second_reviews.answer(
            actor,
            review_id,
            would_approve=form["answer"] == "approve",
            reason=form.get("reason", ""),
        )
        outcome = "You agree with the first decision."
        if not review.agrees:
            outcome = "You disagree with the first decision. If it matters, " + (
                "revoke the entry or roll it back." if review.was_approved else "reopen it."
            )
        return done(request, review.proposal.get_absolute_url(), outcome)

    review = selectors.second_review(actor, review_id)
    proposal = selectors.reviewed_proposal(actor, review.proposal_id)
    reading = Reading(ReviewScreen(actor, proposal, proposal.current))
    reading.note_viewing()
    context = {
        "review": review,
        "reading": reading,
        "proposal": proposal,
        "names": people.actor_names(actor, [proposal.proposer]),
    }
    return render(request, "proposals/second_review.html", context)
