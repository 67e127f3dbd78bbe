from collections.abc import Sequence
from dataclasses import replace

from governance.proposals import selectors as proposals
from governance.proposals.models import Proposal, Status
from governance.repositories import history
from governance.repositories.actions.propose import Sent, Target, name_authors, put_up
from governance.repositories.authors import members_named
from governance.repositories.contents import ONLY, Contents
from memory.errors import Invalid
from memory.formats.entries import Kind
from memory.formats.three_way import appended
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
        if earlier is None and (joined := _with_waiting_notes(actor, target, holds)):
            earlier, holds = joined
        proposal = put_up(actor, target, holds, rationale, earlier=earlier)
        name_authors(actor, proposal, members_named(actor.workspace, authors))
    return proposal


def _with_waiting_notes(
    actor: Actor, target: Target, holds: Contents
) -> tuple[Proposal, Contents] | None:
    """An agent whose notes are taken back after each run writes the next ones in the same place.

    A new file, or one that is kept whole, could take only one of those proposals. So they join.
    """
    is_whole = holds.kind is Kind.FILE or (holds.kind is Kind.RULEBOOK and not target.document)
    if not (is_whole and holds.files and holds.path.endswith(".md")):
        return None
    waiting = actor.workspace.proposals.filter(
        proposer=actor.id, pull_request=None, status__in=[Status.CHECKING, Status.PENDING]
    )
    earlier = target.proposals_among(waiting).order_by("id").last()
    result = earlier and target.live.after(earlier)
    if not (earlier and result and result.contents.files and result.path == holds.path):
        return None
    base, first, then = (
        each.files.get(ONLY) for each in (target.live.contents, result.contents, holds)
    )
    if not (first and then) or first == then:
        return None
    text = appended(base.text if base else "", first.text, then.text)
    return (earlier, replace(holds, files={ONLY: replace(then, text=text)})) if text else None
