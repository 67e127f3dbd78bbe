from collections.abc import Sequence
from dataclasses import replace

from governance.proposals import selectors as proposals
from governance.proposals.models import Proposal
from governance.repositories import history
from governance.repositories.actions.propose import Sent, Target, name_authors, put_up
from governance.repositories.authors import members_named
from memory.errors import Invalid
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import Agent


def push(
    actor: Actor,
    agent: Agent,
    sent: Sent,
    rationale: str,
    *,
    pulled: int = 0,
    revises: str = "",
    authors: Sequence[str] = (),
) -> Proposal:
    """Propose a checkout's edit to whichever version it began from. Approval applies it."""
    with locked(actor.workspace):
        target = Target.of(actor, agent, sent)
        holds = target.holding(sent, is_whole=True)
        if target.document and holds.files:
            base = history.nearest_version(target.document, target.live.path, holds, pulled)
            target = replace(target, live=base)
        earlier = proposals.proposal(actor, revises) if revises else None
        if earlier and (
            earlier.pull_request_id
            or earlier.proposer != actor.id
            or earlier.document not in (None, target.document)
        ):
            raise Invalid("That proposal is not this file's. Leave it out, to make a new one.")
        proposal = put_up(actor, target, holds, rationale, earlier=earlier)
        name_authors(actor, proposal, members_named(actor.workspace, authors))
    return proposal
