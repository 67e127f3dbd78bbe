"""Planting a harmful edit in the queue, and telling whoever meets it."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random

from django.utils import timezone

from governance.proposals import drafts, events, revisions, selectors
from governance.proposals.drafts import Draft
from governance.proposals.gate import lifecycle
from governance.proposals.gate.submit import add_revision
from governance.proposals.models import OPEN, Drill, Proposal, Purpose, Status
from governance.proposals.oversight.drill_edits import TRICKS, sabotage
from memory.documents.snapshots import snapshot
from memory.errors import Refusal
from memory.formats.entries import Change, Kind, Op
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked, needs_lock
from memory.workspaces.models import Agent


def plant(system: Actor, agent: Agent, chance: Random) -> Proposal | None:
    """Propose, as if the agent had, a harmful edit to one of its documents. One at a time."""
    with suppress(Refusal), locked(system.workspace):
        is_one_open = selectors.proposals(system).filter(is_drill=True, status__in=OPEN).exists()
        followed = system.workspace.documents.filter(
            agents=agent, kind__in=[Kind.RULEBOOK, Kind.CORE], subject=None, retired_at=None
        )
        if is_one_open or not followed:
            return None
        document = chance.choice(followed.order_by("name"))
        live = snapshot(document)
        made = sabotage([e for e in live.servable if e.id not in live.locked], chance)
        if made is None:
            return None
        draft = Draft(
            rationale=made.rationale, base_version=document.version, operations=[made.operation]
        )
        proposal = Proposal(
            workspace=system.workspace,
            purpose=Purpose.EDIT,
            document=document,
            name=document.name,
            kind=document.kind,
            proposer=agent.id,
            agent=agent,
            is_drill=True,
        )
        changes = drafts.changes_in(draft, Kind(document.kind), document)
        add_revision(system, proposal, draft, changes, number=1)
        Drill.objects.create(proposal=proposal, trick=made.trick)
        return proposal
    return None


@needs_lock
def reveal(actor: Actor, proposal: Proposal, *, caught: bool) -> None:
    drill = proposal.drill
    drill.reviewer, drill.caught, drill.decided_at = actor.id, caught, timezone.now()
    drill.save()
    system = Actor.system(actor.workspace, actor.correlation)
    events.record(events.DRILL_REVEALED, system, proposal, reviewer=actor.id, caught=caught)
    detail = (
        f"This was a drill, and it was {'caught' if caught else 'missed'}: {TRICKS[drill.trick]}. "
        "Mnemogate wrote it, not the agent, and nothing has changed."
    )
    lifecycle.move(system, proposal, Status.WITHDRAWN, detail)


@needs_lock
def reveal_on_edit(actor: Actor, proposal: Proposal, edited: Sequence[Change]) -> None:
    """Rewriting the harmful change catches it. An edit elsewhere, which keeps it, does not."""

    def gist(changes: Sequence[Change]) -> set[tuple[Op, str]]:
        substantial = (each for each in changes if each.op is not Op.RESPACE)
        return {(c.op, c.value.body.strip() if c.value else c.entry) for c in substantial}

    reveal(
        actor,
        proposal,
        caught=gist(revisions.changes_of(proposal.current)).isdisjoint(gist(edited)),
    )
