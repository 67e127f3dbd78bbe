"""The steps by which a checkout's files become a proposal."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from posixpath import basename

from django.db import transaction
from django.db.models import QuerySet

from governance.proposals import drafts, events
from governance.proposals.actions.propose import proposal_about, require_proposer
from governance.proposals.drafts import Draft, NoChange
from governance.proposals.gate import lifecycle, merge_queue
from governance.proposals.gate.submit import submit, supersede
from governance.proposals.models import OPEN, Proposal, PullRequest, Purpose, Status, Verdict
from governance.repositories import selectors
from governance.repositories.contents import Contents, Uploads
from governance.repositories.history import State
from memory.documents.models import Document
from memory.documents.snapshots import snapshot
from memory.errors import Invalid, Refusal
from memory.formats import document_names
from memory.formats.encodings import UTF_8
from memory.formats.entries import Change, Kind
from memory.formats.merge import merge
from memory.formats.paths import check_path
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock
from memory.workspaces.models import Agent

_NEW_KINDS = (Kind.RULEBOOK, Kind.SKILL, Kind.FILE)


@dataclass(frozen=True, kw_only=True)
class Sent:
    """One document, as a checkout has it."""

    path: str
    kind: Kind
    #: Its id, unless it is new.
    document: str = ""
    moved_from: str = ""
    #: The files that differ. None if all of it is gone.
    files: Uploads | None
    #: For a pull request: those files as they were where it branched off.
    before: Uploads = field(default_factory=dict)


@dataclass
class Result:
    path: str
    proposals: list[Proposal] = field(default_factory=list)
    message: str = ""
    ok: bool = True


@dataclass(frozen=True)
class Target:
    """Whose document is meant, and how it stands."""

    agent: Agent
    document: Document | None
    live: State

    @classmethod
    def of(cls, actor: Actor, agent: Agent, sent: Sent) -> "Target":
        check_path(sent.path)
        document = selectors.document_of(actor, agent, sent.document) if sent.document else None
        require_proposer(actor, document)
        if document:
            return cls(agent, document, State.of(document, sent.moved_from or sent.path))
        if sent.kind not in _NEW_KINDS:
            raise Invalid(f"A checkout cannot add a document of the kind {sent.kind}.")
        return cls(agent, None, State(sent.kind, sent.path, None, UTF_8))

    def holding(self, sent: Sent, *, is_whole: bool = False) -> Contents:
        if sent.files is None:
            return replace(self.live.contents, files={})
        unsent = dict.fromkeys(self.live.contents.files if is_whole else ())
        return replace(self.live.contents, path=sent.path).overlaid({**unsent, **sent.files})

    def proposals_among(self, found: QuerySet[Proposal]) -> QuerySet[Proposal]:
        if self.document:
            return found.filter(document=self.document)
        return found.filter(document=None, current__path=self.live.path, kind=self.live.kind)


@contextmanager
def noting_refusal(result: Result) -> Iterator[None]:
    """One file's fault stops no other."""
    try:
        with transaction.atomic():
            yield
    except Refusal as refusal:
        result.proposals, result.message, result.ok = [], refusal.detail, False


@needs_lock
def put_up(
    actor: Actor,
    target: Target,
    wanted: Contents,
    rationale: str,
    *,
    earlier: Proposal | None,
    pull_request: PullRequest | None = None,
) -> Proposal:
    """Propose these contents, as a new revision of ``earlier`` where that can take one."""
    if actor.agent:
        actor.agent.require_allowed(wanted.kind)
    draft, changes = _change(target, wanted, rationale)
    if earlier and earlier.is_open:
        if wanted.files and earlier.changes_text and earlier.document == target.document:
            earlier.awaits_merge = bool(pull_request and not pull_request.is_default_branch)
            supersede(actor, earlier, draft, changes)
            merge_queue.advance(actor, earlier)
            return earlier
        drop(actor, earlier, "Another proposal has taken its place.")
    proposal = _proposal_for(actor, target, wanted)
    proposal.pull_request = pull_request
    proposal.awaits_merge = bool(pull_request and not pull_request.is_default_branch)
    return submit(actor, proposal, draft, changes).proposal


@needs_lock
def keep_up(
    actor: Actor, target: Target, wanted: Contents, rationale: str, pull_request: PullRequest
) -> Proposal:
    """The pull request's proposal for these contents. One that has them keeps its decisions."""
    its = target.proposals_among(pull_request.proposals.select_related("current", "document"))
    for each in its.filter(status__in=[*OPEN, Status.REJECTED]).exclude(status=Status.CONFLICTED):
        if (result := target.live.after(each)) and result.contents.lines == wanted.lines:
            return each
    earlier = its.filter(status__in=OPEN).order_by("id").last()
    return put_up(actor, target, wanted, rationale, earlier=earlier, pull_request=pull_request)


@needs_lock
def name_authors(actor: Actor, proposal: Proposal, authors: Collection[str]) -> None:
    """They stay authors through later revisions, and an approval that one has given lapses."""
    if not (proposal.is_open and (new := sorted(set(authors) - set(proposal.authors)))):
        return
    proposal.authors += new
    proposal.save(update_fields=["authors"])
    events.record(events.AUTHORS_NAMED, actor, proposal, authors=new)
    theirs = proposal.decisions.filter(reviewer__in=new, verdict=Verdict.APPROVE, ended_at=None)
    if theirs.exists() and not actor.workspace.solo:
        lifecycle.void_approvals(proposal)
        if proposal.status in (Status.APPROVED, Status.AWAITING_MERGE):
            why = "One of its approvers has since been named as an author."
            lifecycle.move(actor, proposal, Status.PENDING, why)
            merge_queue.advance(actor, proposal)


@needs_lock
def drop(actor: Actor, proposal: Proposal, why: str) -> None:
    lifecycle.move(actor, proposal, Status.WITHDRAWN, why)
    merge_queue.advance(actor, proposal)


def _change(target: Target, wanted: Contents, rationale: str) -> tuple[Draft, Sequence[Change]]:
    document, live = target.document, target.live
    if not wanted.files:
        if document is None:
            raise NoChange("There is nothing to remove.")
        return Draft(rationale=rationale, base_version=document.version), []
    draft = wanted.as_draft(rationale, live.version)
    if wanted.path != live.path or not document:
        draft = replace(draft, path=wanted.path, moved_from=live.path if document else "")
    # Otherwise it would undo another proposal's change of encoding.
    draft = replace(draft, encoding="") if document and draft.encoding == live.encoding else draft
    try:
        changes = drafts.changes_in(draft, wanted.kind, document)
    except NoChange:
        if not (document and (draft.moved_from or draft.encoding)):
            raise
        return draft, []
    # What is past a limit even on its own base is refused now, rather than stored.
    merge(wanted.kind, snapshot(document, live.version).entries, changes)
    return draft, changes


def _proposal_for(actor: Actor, target: Target, wanted: Contents) -> Proposal:
    if (document := target.document) is None:
        return Proposal(
            workspace=actor.workspace,
            purpose=Purpose.CREATE,
            name=drafts.check_name(_free_name(actor, target.agent, wanted)),
            kind=wanted.kind,
            recipient=target.agent,
        )
    if wanted.files or document.owner_id:
        return proposal_about(actor, document, Purpose.EDIT if wanted.files else Purpose.RETIRE)
    # Other agents keep a shared document.
    proposal = proposal_about(actor, document, Purpose.DETACH)
    proposal.recipient = target.agent
    return proposal


def _free_name(actor: Actor, agent: Agent, wanted: Contents) -> str:
    name = document_names.name_for_file(wanted.path)
    if wanted.kind is Kind.SKILL:
        name = document_names.slug(basename(wanted.path), "skill")
    coming = actor.workspace.proposals.filter(
        purpose=Purpose.CREATE, recipient=agent, status__in=OPEN
    )
    taken = {
        *agent.documents.filter(retired_at=None, subject=None).values_list("name", flat=True),
        *coming.exclude(current__path__in=["", wanted.path]).values_list("name", flat=True),
    }
    return document_names.distinct([*taken, name])[-1]
