from collections.abc import Sequence

from governance.proposals import selectors as proposals
from governance.proposals.models import Proposal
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
    base_version: int | None = None,
    revises: str = "",
    authors: Sequence[str] = (),
) -> Proposal:
    """Propose a checkout's edit to the version that it pulled. It applies once it is approved."""
    with locked(actor.workspace):
        target = Target.of(actor, agent, sent, base_version)
        earlier = proposals.proposal(actor, revises) if revises else None
        if earlier and (
            earlier.pull_request_id
            or earlier.proposer != actor.id
            or earlier.document not in (None, target.document)
        ):
            raise Invalid("That proposal is not this file's. Leave it out, to make a new one.")
        proposal = put_up(actor, target, target.holding(sent), rationale, earlier=earlier)
        name_authors(actor, proposal, members_named(actor.workspace, authors))
    return proposal
