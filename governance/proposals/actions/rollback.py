"""Proposing to go back to what people approved earlier: a whole version, or one entry."""

from collections.abc import Sequence
from dataclasses import replace
from textwrap import shorten

from audit.ids import new_id
from governance.proposals import drafts
from governance.proposals.actions.propose import proposal_about
from governance.proposals.drafts import Draft, NoChange
from governance.proposals.gate.submit import Submitted, submit
from governance.proposals.models import Purpose
from memory.documents import selectors as documents
from memory.documents.going_back import LeftOut, WayBack
from memory.documents.models import Document
from memory.errors import Conflict, NotFound
from memory.formats.changes import towards
from memory.formats.entries import Change, EntryData, Op
from memory.workspaces.actors import SYSTEM, Actor
from memory.workspaces.locking import locked

_NAMED_IN_A_REFUSAL = 3


def propose_rollback(actor: Actor, reference: str, number: int, rationale: str) -> Submitted:
    """The ``revoked`` check tells reviewers what it leaves out."""
    with locked(actor.workspace):
        document = _document(actor, reference)
        way = WayBack(document, number)
        changes = _changes(way, way.whole())
        if not changes:
            raise NoChange(_nothing_to_do(number, way.left_out()))
        return _submit(actor, document, changes, rationale, restores=way.old.number)


def propose_earlier_wording(
    actor: Actor, reference: str, entry_id: str, version: int, rationale: str
) -> Submitted:
    """Put one entry back as it stood in that version, be it live, removed or revoked now."""
    with locked(actor.workspace):
        document = _document(actor, reference)
        way = WayBack(document, version)
        old = next((each for each in way.old.entries if each.id == entry_id), None)
        if old is None:
            raise NotFound(f"Version {version} of {document} has no entry {entry_id[:40]!r}.")
        if why := way.obstacle(old):
            raise Conflict(f"This entry cannot come back as it was in version {version}: {why}")
        if way.is_live(old):
            raise NoChange(f"The words that this entry had in version {version} are live already.")
        return _submit(actor, document, _changes(way, way.only(old)), rationale, restores=None)


def _document(actor: Actor, reference: str) -> Document:
    document = documents.document(actor, reference)
    if actor.id != SYSTEM:
        documents.require_review(actor, document, "roll back")
    return document


def _submit(
    actor: Actor, document: Document, changes: list[Change], rationale: str, *, restores: int | None
) -> Submitted:
    proposal = proposal_about(actor, document, Purpose.ROLLBACK)
    proposal.restores = restores
    draft = Draft(rationale=rationale, base_version=document.version)
    return submit(actor, proposal, draft, changes)


def _changes(way: WayBack, target: Sequence[EntryData]) -> list[Change]:
    return [*map(_as_new_revision, towards(way.kind, way.live.entries, target))]


def _as_new_revision(change: Change) -> Change:
    """Restored text is approved anew, so its history names the people who restored it."""
    if change.value is None:
        return change
    if change.op is Op.RESPACE:
        return drafts.without_unused_text(change)
    return replace(change, value=replace(change.value, revision=new_id("erv")))


def _nothing_to_do(number: int, left_out: Sequence[LeftOut]) -> str:
    same = f"The live version is the same as version {number}"
    if not left_out:
        return f"{same}."
    named = [
        f"“{each.entry.path or shorten(each.entry.body, 80)}” stays out: {each.why}"
        for each in left_out[:_NAMED_IN_A_REFUSAL]
    ]
    if more := len(left_out) - len(named):
        named.append(f"So do {more} more.")
    return " ".join([f"{same}, apart from what cannot come back.", *named])
