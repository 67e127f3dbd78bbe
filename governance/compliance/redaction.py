"""Redacting a chosen span of a record, an entry, a proposal or a comment."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from django.db.models import Model

from audit import ledger
from audit.digests import keyed_digest
from audit.registry import DECLARATIONS
from governance.compliance import events, purging
from governance.compliance.models import Redaction
from governance.compliance.rights import exporting, scanning
from governance.compliance.rights.rewriting import MARK, Rewriter
from governance.compliance.rights.selectors import require_officer
from governance.proposals.models import Comment, Revision, StoredChange
from memory.cleaning import clean_note
from memory.documents.models import EntryRevision
from memory.documents.snapshots import snapshot
from memory.errors import Conflict, Invalid, NotFound
from memory.formats.entries import Op
from memory.records.models import Record
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

#: Shorter words than this are too common to be taken out of an entry's other revisions.
DISTINCTIVE_CHARACTERS = 3


@dataclass(frozen=True)
class Target:
    """A text that can be redacted. ``lead`` is spacing that callers count before it."""

    row: Model
    field: str
    lead: int = 0

    @property
    def text(self) -> str:
        return str(getattr(self.row, self.field))

    @property
    def entry(self) -> str:
        return (
            str(getattr(self.row, "entry_id", "") or getattr(self.row, "entry", ""))
            if self.field == "body"
            else ""
        )


def target_of(actor: Actor, target_id: str) -> Target:
    """An entry means its live or latest text; a proposal, its rationale."""

    def first(model: type[Model], **lookup: object) -> Model | None:
        found = scanning.stored(DECLARATIONS[model], actor.workspace_id).filter(**lookup)
        row: Model | None = found.order_by("-pk").first()
        return row

    for model, field, lookup in (
        (Record, "text", "id"),
        (Comment, "text", "id"),
        (Revision, "rationale", "id"),
        (Revision, "rationale", "proposal"),
        (EntryRevision, "body", "id"),
    ):
        if row := first(model, **{lookup: target_id}):
            return Target(row, field)
    if isinstance(latest := first(EntryRevision, entry=target_id), EntryRevision):
        live = next((e for e in snapshot(latest.entry.document).entries if e.id == target_id), None)
        if live:
            return Target(EntryRevision.objects.get(id=live.revision), "body", len(live.before))
        return Target(latest, "body")
    written = {"op__in": [Op.ADD, Op.REPLACE]}
    proposed = first(StoredChange, entry_revision=target_id, **written) or first(
        StoredChange, entry=target_id, **written
    )
    if isinstance(proposed, StoredChange):
        return Target(proposed, "body", len(proposed.before))
    raise NotFound("There is no record, entry, proposal or comment with that id.")


def look_at(actor: Actor, target_id: str) -> Target:
    require_officer(actor)
    return target_of(actor, target_id)


def redact(actor: Actor, target_id: str, start: int, end: int, reason: str) -> Redaction:
    require_officer(actor)
    reason = clean_note(reason, "A reason")
    with locked(actor.workspace):
        target = target_of(actor, target_id)
        _refuse_if_held(target.row)
        start, end = max(start - target.lead, 0), end - target.lead
        # An entry's text counts the line ends after it, which are no part of what is stored.
        slack = 8 if target.field == "body" else 0
        if not (start < end <= len(target.text) + slack and start < len(target.text)):
            raise Invalid(
                f"start and end must mark a span within the text's {len(target.text):,} characters."
            )
        words = target.text[start:end]
        redaction = Redaction(
            workspace=actor.workspace,
            target=target_id,
            officer=actor.id,
            reason=reason.replace(words, MARK) if len(words) >= DISTINCTIVE_CHARACTERS else reason,
        )
        ledger.append(
            "redaction",
            actor.workspace_id,
            id=redaction.id,
            target=target_id,
            entry=target.entry,
            start=start,
            length=len(words),
            digest=keyed_digest(actor.workspace.digest_key, "redaction", words),
        )
        carry_out(actor, redaction, target, start, words)
    return redaction


def carry_out(actor: Actor, redaction: Redaction, target: Target, start: int, words: str) -> None:
    """The same words go from every copy of an entry too, or a rollback would bring them back."""
    original = target.text
    cut = original[:start] + MARK + original[start + len(words) :]

    def rewrite(text: str, is_name: bool) -> str:
        if text == original:
            return cut
        is_distinctive = len(words.strip()) >= DISTINCTIVE_CHARACTERS
        return text.replace(words, "redacted" if is_name else MARK) if is_distinctive else text

    with Rewriter(actor) as rewriter:
        for row in copies_of(actor, target):
            rewriter.everywhere_in(row, rewrite)
    redaction.save(force_insert=True)
    events.REDACTED.record(
        actor, redaction.target, redaction=redaction.id, start=start, length=len(words)
    )
    exporting.withdraw_exports(actor, words)
    purging.request_purge(actor.workspace_id)


def copies_of(actor: Actor, target: Target) -> Iterator[Model]:
    if target.entry:
        yield from texts_of_entry(actor, target.entry)
    elif isinstance(target.row, Revision):
        # The words may be in what it proposes as well as in why.
        revisions = Revision.objects.filter(proposal=target.row.proposal_id)
        entries = StoredChange.objects.filter(revision__in=revisions).values("entry")
        applied = EntryRevision.objects.filter(entry__in=entries)
        yield from chain(revisions, StoredChange.objects.filter(entry__in=entries), applied)
    elif isinstance(target.row, Record):
        # An undo copies a fact's earlier value.
        same = Record.objects.filter(
            scope=target.row.scope_id, text=target.row.text, key=target.row.key
        )
        yield from same if target.row.key else [target.row]
    else:
        yield target.row


def texts_of_entry(actor: Actor, entry_id: str) -> Iterator[Model]:
    for model in (EntryRevision, StoredChange):
        yield from scanning.stored(DECLARATIONS[model], actor.workspace_id).filter(entry=entry_id)


def _refuse_if_held(row: Model) -> None:
    declaration = DECLARATIONS[type(row)]
    held = {"pk": row.pk, f"{declaration.subject}__held_at__isnull": False}
    if declaration.model._default_manager.filter(**held).exists():
        raise Conflict("Its subject is under a legal hold, so it cannot be altered.", code="held")
