"""Opening and revising proposals."""

from dataclasses import replace

from governance.proposals import drafts, revisions, selectors
from governance.proposals.actions import drills
from governance.proposals.drafts import Draft
from governance.proposals.gate import lifecycle, merge_queue
from governance.proposals.gate.submit import Submitted, submit, supersede
from governance.proposals.models import Proposal, Purpose
from memory.documents import selectors as documents
from memory.documents.models import Document, EntryRevision
from memory.documents.snapshots import snapshot
from memory.errors import Conflict, Forbidden, Invalid, NotFound
from memory.formats.entries import Change, Kind
from memory.formats.merge import merge
from memory.workspaces import selectors as people
from memory.workspaces.actions.subjects import ensure_subject
from memory.workspaces.actors import SYSTEM, Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import Agent

__all__ = [
    "Submitted",
    "proposal_about",
    "propose",
    "propose_correction",
    "propose_reach",
    "require_proposer",
    "revise",
]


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
    require_proposer(actor, document)
    kind = _kind_of(document, reference, kind, subject)
    if actor.agent:
        actor.agent.require_allowed(kind)
    changes = _mergeable_changes(draft, kind, document)

    with locked(actor.workspace):
        if document:
            proposal = proposal_about(actor, documents.document(actor, document.id), Purpose.EDIT)
        else:
            proposal = Proposal(
                workspace=actor.workspace,
                purpose=Purpose.CREATE,
                name=drafts.check_name(reference),
                kind=kind,
                recipient=owner,
                subject=ensure_subject(actor, subject) if subject is not None else None,
            )
        return submit(actor, proposal, draft, changes)


def propose_reach(
    actor: Actor, reference: str, purpose: Purpose, rationale: str, *, agent: str = ""
) -> Submitted:
    """Propose to attach a document to an agent, to detach it from one, or to retire it."""
    with locked(actor.workspace):
        document = documents.document(actor, reference)
        documents.require_review(actor, document, f"{purpose} a document")
        proposal = proposal_about(actor, document, purpose)
        if purpose != Purpose.RETIRE:
            proposal.recipient = people.agent(actor, agent)
        if purpose == Purpose.DETACH and document.owner_id:
            raise Conflict("An agent's own document cannot be detached. Retire it instead.")
        revisions.merged_into_live(proposal, [])
        return submit(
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
        return submit(actor, proposal_about(actor, document, Purpose.EDIT), draft, changes).proposal


def revise(actor: Actor, proposal_id: str, draft: Draft, *, seen: int | None = None) -> Proposal:
    """Add a revision, which voids approvals. ``seen`` refuses to overwrite a newer one unseen."""
    with locked(actor.workspace):
        proposal = selectors.proposal(actor, proposal_id)
        require_proposer(actor, proposal.document)
        lifecycle.require_open(proposal)
        if actor.agent:
            actor.agent.require_allowed(proposal.kind)
        if actor.agent and proposal.document_id:
            # Refusals would tell an agent about versions of a document that it no longer has.
            documents.document(actor, proposal.document_id)
        if not proposal.changes_text:
            raise Conflict("This proposal changes no text, so there is nothing to revise.")
        if proposal.pull_request_id:
            raise Conflict("It must say what its branch says. Push a commit there to change it.")
        earlier = proposal.current
        if seen not in (None, earlier.number):
            raise Conflict(f"Revision {earlier.number} has come in meanwhile.", code="stale")
        if proposal.purpose == Purpose.CREATE and draft.base_version:
            _retarget(actor, proposal)
        changes = _mergeable_changes(draft, Kind(proposal.kind), proposal.document)
        if proposal.is_drill:
            drills.reveal_on_edit(actor, proposal, changes)
            return proposal
        if not draft.path:
            draft = replace(draft, path=earlier.path, moved_from=earlier.moved_from)
        draft = replace(draft, encoding=draft.encoding or earlier.encoding)
        supersede(actor, proposal, draft, changes)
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


def require_proposer(actor: Actor, document: Document | None) -> None:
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


def proposal_about(actor: Actor, document: Document, purpose: Purpose) -> Proposal:
    return Proposal(
        workspace=actor.workspace,
        purpose=purpose,
        document=document,
        name=document.name,
        kind=document.kind,
        subject=document.subject,
    )
