from django.db import transaction

from governance.proposals import events, selectors
from governance.proposals.models import Comment
from memory.clean_input import clean_note
from memory.errors import Forbidden, Invalid
from memory.web.forms import beside
from memory.workspaces.actors import Actor


def may_comment(actor: Actor) -> bool:
    return actor.member is not None and (actor.is_reviewer or actor.is_compliance)


@transaction.atomic
def comment(actor: Actor, proposal_id: str, text: str, *, entry: str = "") -> Comment:
    proposal = selectors.proposal(actor, proposal_id)
    if not may_comment(actor):
        raise Forbidden("Only reviewers and compliance members may comment.")
    if entry and not proposal.revisions.filter(changes__entry=entry).exists():
        raise Invalid("This proposal does not change that entry.")
    with beside("text"):
        text = clean_note(text, "A comment")
    made = proposal.comments.create(author=actor.id, entry=entry, text=text)
    events.record(events.COMMENTED, actor, proposal, comment=made.id)
    return made
