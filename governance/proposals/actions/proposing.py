"""Opening and revising proposals."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from django.utils import timezone

from audit.ids import new_id
from governance.proposals import (
    checks,
    drafts,
    events,
    lifecycle,
    merge_queue,
    revisions,
    risk,
    selectors,
)
from governance.proposals.drafts import Draft, NoChange
from governance.proposals.models import OPEN, Proposal, Purpose, Revision, Status
from memory.cleaning import clean_note, clean_text
from memory.documents import selectors as documents
from memory.documents.models import Document, EntryRevision
from memory.documents.snapshots import snapshot
from memory.errors import Conflict, Forbidden, Invalid, NotFound, TooMany
from memory.formats.changes import towards
from memory.formats.entries import Change, Kind, Op
from memory.formats.merge import merge
from memory.workspaces import selectors as people
from memory.workspaces.actions.subjects import ensure_subject
from memory.workspaces.actors import SYSTEM, Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import Agent
from memory.workspaces.policy import BrokenPolicy, Policy

REPEATABLE = [status for status in (*OPEN, Status.REJECTED) if status != Status.CONFLICTED]


class Submitted(NamedTuple):
    proposal: Proposal
    is_repeat: bool = False


def propose(
    actor: Actor,
    reference: str,
    draft: Draft,
    *,
    kind: Kind | None = None,
    subject: str | None = None,
    agent: str | None = None,
) -> Submitted:
    """Propose a change to a document, or with ``kind`` a new one. ``agent`` says whose it is."""
    if not actor.agent and actor.id != SYSTEM:
        actor.require_reviewer("propose changes")
    owner = people.agent(actor, agent) if agent else actor.agent
    document = _existing(actor, reference, owner, subject)
    _require_proposer(actor, document)
    kind = _kind_of(document, reference, kind, subject)
    changes = _mergeable_changes(draft, kind, document)

    with locked(actor.workspace):
        if document:
            proposal = _about(actor, documents.document(actor, document.id), Purpose.EDIT)
        else:
            proposal = Proposal(
                workspace=actor.workspace,
                purpose=Purpose.CREATE,
                name=drafts.check_name(reference),
                kind=kind,
                recipient=owner,
                subject=ensure_subject(actor, subject) if subject is not None else None,
            )
        return _submit(actor, proposal, draft, changes)


def propose_rollback(actor: Actor, reference: str, number: int, rationale: str) -> Submitted:
    with locked(actor.workspace):
        document = documents.document(actor, reference)
        if actor.id != SYSTEM:
            documents.require_review(actor, document, "roll back")
        live, target = snapshot(document), snapshot(document, number)
        changes = [
            *map(_as_new_revision, towards(Kind(document.kind), live.entries, target.standing))
        ]
        if not changes:
            raise NoChange(
                f"The live version is the same as version {number}, revoked entries aside."
            )
        draft = Draft(rationale=rationale, base_version=document.version)
        return _submit(actor, _about(actor, document, Purpose.ROLLBACK), draft, changes)


def propose_reach(
    actor: Actor, reference: str, purpose: Purpose, rationale: str, *, agent: str = ""
) -> Submitted:
    """Propose to attach a document to an agent, to detach it from one, or to retire it."""
    with locked(actor.workspace):
        document = documents.document(actor, reference)
        documents.require_review(actor, document, f"{purpose} a document")
        proposal = _about(actor, document, purpose)
        if purpose != Purpose.RETIRE:
            proposal.recipient = people.agent(actor, agent)
        if purpose == Purpose.DETACH and document.owner_id:
            raise Conflict("An agent's own document cannot be detached. Retire it instead.")
        revisions.merged_into_live(proposal, [])
        return _submit(
            actor, proposal, Draft(rationale=rationale, base_version=document.version), []
        )


def propose_correction(actor: Actor, revision: EntryRevision, text: str) -> Proposal:
    """A subject's rectification of an entry. Reviewers decide on it like on any other change."""
    if not actor.is_compliance:
        raise Forbidden("Only a compliance member may propose a rectification.")
    with locked(actor.workspace):
        document = documents.document(actor, revision.entry.document_id)
        draft = Draft(
            rationale="The subject has asked for this to be rectified.",
            base_version=document.version,
            operations=[{"op": "replace", "entry": revision.entry_id, "text": text}],
        )
        changes = _mergeable_changes(draft, Kind(document.kind), document)
        return _submit(actor, _about(actor, document, Purpose.EDIT), draft, changes).proposal


def revise(actor: Actor, proposal_id: str, draft: Draft, *, seen: int | None = None) -> Proposal:
    """Add a revision, which voids approvals. ``seen`` refuses to overwrite a newer one unseen."""
    with locked(actor.workspace):
        proposal = selectors.proposal(actor, proposal_id)
        _require_proposer(actor, proposal.document)
        lifecycle.require_open(proposal)
        if actor.agent and proposal.document_id:
            # Refusals would tell an agent about versions of a document that it no longer has.
            documents.document(actor, proposal.document_id)
        if not proposal.changes_text:
            raise Conflict("This proposal changes no text, so there is nothing to revise.")
        earlier = proposal.current
        if seen not in (None, earlier.number):
            raise Conflict(f"Revision {earlier.number} has come in meanwhile.", code="stale")
        if proposal.purpose == Purpose.CREATE and draft.base_version:
            _retarget(actor, proposal)
        changes = _mergeable_changes(draft, Kind(proposal.kind), proposal.document)
        # Entries that a rollback would restore, or that were since revoked, get ids of their own.
        if proposal.purpose != Purpose.ROLLBACK:
            changes = revisions.keeping_ids(changes, revisions.changes_of(earlier))
        if proposal.document:
            proposal.purpose = Purpose.EDIT

        drafts.check_evidence(
            actor, [each for each in draft.evidence if each not in earlier.evidence]
        )
        lifecycle.drop_waiting_checks(proposal, "A new revision came first.")
        lifecycle.void_approvals(proposal)
        proposal.fingerprint = drafts.fingerprint(proposal, changes)
        draft = replace(
            draft, path=draft.path or earlier.path, encoding=draft.encoding or earlier.encoding
        )
        _add_revision(actor, proposal, draft, changes, number=earlier.number + 1)
        merge_queue.advance(actor, proposal)
    return proposal


def _existing(
    actor: Actor, reference: str, owner: Agent | None, subject: str | None
) -> Document | None:
    known = people.subject_known_as(actor, subject) if subject is not None else None
    if documents.is_id(reference):
        document = documents.document(actor, reference)
        if subject is not None and (known is None or document.subject_id != known.id):
            raise Invalid("This document is not about that subject.")
        return document
    if subject is not None and known is None:
        return None
    return documents.named(actor, drafts.check_name(reference), agent=owner, subject=known)


def _require_proposer(actor: Actor, document: Document | None) -> None:
    if actor.member:
        documents.require_review(actor, document, "propose changes")
    elif not actor.agent and actor.id != SYSTEM:
        raise Forbidden("A proposal comes from an agent, a person or Mnemogate itself.")


def _kind_of(document: Document | None, name: str, kind: Kind | None, subject: str | None) -> Kind:
    if document:
        if kind not in (None, document.kind):
            raise Invalid(f"{document} is a {document.get_kind_display()}, not of the kind {kind}.")
        return Kind(document.kind)
    if kind is None:
        raise NotFound(f"There is no document {name!r}. To propose a new one, give its kind.")
    if subject is not None and kind is not Kind.CORE:
        raise Invalid("Only a core block can be about a subject.")
    return kind


def _mergeable_changes(draft: Draft, kind: Kind, document: Document | None) -> list[Change]:
    changes = drafts.changes_in(draft, kind, document)
    # What is past a limit even on its own base is refused now, rather than stored.
    merge(kind, snapshot(document, draft.base_version).entries, changes)
    return changes


def _retarget(actor: Actor, proposal: Proposal) -> None:
    """Someone else made the document first, so this becomes a change to theirs."""
    found = documents.named(
        actor, proposal.name, agent=proposal.recipient, subject=proposal.subject
    )
    if found and found.kind == proposal.kind:
        proposal.document, proposal.recipient = found, None


def _about(actor: Actor, document: Document, purpose: Purpose) -> Proposal:
    return Proposal(
        workspace=actor.workspace,
        purpose=purpose,
        document=document,
        name=document.name,
        kind=document.kind,
        subject=document.subject,
    )


def _as_new_revision(change: Change) -> Change:
    """Restored text is approved anew, so its history names the people who restored it."""
    if change.value is None:
        return change
    if change.op is Op.RESPACE:
        return drafts.without_unused_text(change)
    return replace(change, value=replace(change.value, revision=new_id("erv")))


def _submit(actor: Actor, proposal: Proposal, draft: Draft, changes: Sequence[Change]) -> Submitted:
    # A repeat stores neither, but is refused for them just as the first would be.
    clean_note(draft.rationale, "A rationale")
    drafts.check_evidence(actor, draft.evidence)
    proposal.proposer, proposal.agent = actor.id, actor.agent
    proposal.fingerprint = drafts.fingerprint(proposal, changes)
    repeated = selectors.proposals(actor).filter(
        fingerprint=proposal.fingerprint, status__in=REPEATABLE
    )
    if earlier := repeated.order_by("id").last():
        earlier.repeats += 1
        earlier.save(update_fields=["repeats"])
        events.record(events.REPEATED, actor, earlier)
        return Submitted(earlier, is_repeat=True)
    _refuse_flood(actor)
    _add_revision(actor, proposal, draft, changes, number=1)
    return Submitted(proposal)


def _refuse_flood(actor: Actor) -> None:
    if actor.agent is None:
        return
    cap = Policy().open_proposals_per_agent
    # A broken policy keeps the gate shut, but need not lose what agents send meanwhile.
    with suppress(BrokenPolicy):
        cap = actor.workspace.policy.open_proposals_per_agent
    if actor.agent.proposals.filter(status__in=OPEN).count() >= cap:
        raise TooMany(
            f"This agent has {cap} open proposals, which is its cap. Wait for decisions, or "
            "withdraw those that no longer matter."
        )


def _add_revision(
    actor: Actor, proposal: Proposal, draft: Draft, changes: Sequence[Change], *, number: int
) -> None:
    revision = Revision(
        proposal=proposal,
        number=number,
        author=actor.id,
        base_version=draft.base_version or 0,
        rationale=clean_note(draft.rationale, "A rationale"),
        evidence=list(dict.fromkeys(draft.evidence)),
        path=clean_text(draft.path, "The path"),
        encoding=draft.encoding,
    )
    revisions.store(revision, changes)
    proposal.current = revision
    proposal.status, proposal.detail, proposal.status_since = Status.CHECKING, "", timezone.now()
    proposal.risk, _ = risk.assess(proposal)
    proposal.save()
    event = events.OPENED if number == 1 else events.REVISED
    events.record(event, actor, proposal, digest=revision.digest)
    if not lifecycle.mark_if_conflicted(Actor.system(actor.workspace, actor.correlation), proposal):
        checks.start(proposal)
