"""The text that an id names for redaction, and the other rows that may hold the same words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Model, Q, QuerySet

from audit.registry import DECLARATIONS
from governance.compliance.rights import scan
from governance.proposals.models import (
    Attempt,
    Comment,
    Finding,
    Judgement,
    Posting,
    Remark,
    Revision,
    StoredChange,
)
from memory.documents.models import EntryRevision
from memory.documents.snapshots import snapshot
from memory.errors import NotFound
from memory.formats.entries import Op
from memory.records.models import Record
from memory.workspaces.actors import Actor


@dataclass(frozen=True)
class Target:
    row: Model
    text: str
    #: The spacing around an entry, which the API shows as part of its text.
    before: str = ""
    after: str = ""


def target_of(actor: Actor, target_id: str) -> Target:
    """An entry means its live or latest text; a proposal, its rationale."""

    def newest(model: type[Model], *wanted: Q) -> Any:
        return _stored(actor, model).filter(*wanted).order_by("-pk").first()

    by_id, by_entry = Q(id=target_id), Q(entry=target_id)
    if row := newest(Record, by_id) or newest(Comment, by_id):
        return Target(row, row.text)
    if row := newest(Revision, by_id | Q(proposal=target_id)):
        return Target(row, row.rationale)
    if row := newest(EntryRevision, by_id | by_entry):
        for live in snapshot(row.entry.document).entries:
            if live.id == target_id:
                row = EntryRevision.objects.get(id=live.revision)
                return Target(row, row.body, live.before, live.after)
        return Target(row, row.body)
    written = Q(op__in=[Op.ADD, Op.REPLACE])
    if row := newest(StoredChange, written, Q(entry_revision=target_id) | by_entry):
        return Target(row, row.body, row.before, row.after)
    raise NotFound("There is no record, entry, proposal or comment with that id.")


def versions_of(actor: Actor, row: Model) -> Iterator[Model]:
    """The row itself, and those from which a rollback or an undo would bring its words back."""
    match row:
        case EntryRevision():
            yield from _about_entries(actor, [row.entry_id])
        case StoredChange():
            yield from _about_entries(actor, [row.entry])
        case Revision():
            # The words may be in what it proposes as well as in why.
            revisions = Revision.objects.filter(proposal=row.proposal_id)
            changes = StoredChange.objects.filter(revision__in=revisions)
            yield from revisions
            yield from _about_entries(actor, list(changes.values_list("entry", flat=True)))
        case Record() if row.key:
            yield from Record.objects.filter(scope=row.scope_id, key=row.key, text=row.text)
        case _:
            yield row


def echoes_of(actor: Actor, words: str) -> Iterator[Model]:
    """Runners, judges and outside CI were shown memory, and may have quoted it back."""
    for model in (Attempt, Posting, Judgement, Remark):
        fields = scan.searched_fields(DECLARATIONS[model])
        holding = Q(*((f"{name}__contains", words) for name in fields), _connector=Q.OR)
        yield from _stored(actor, model).filter(holding)


def _about_entries(actor: Actor, entries: list[str]) -> Iterator[Model]:
    for model in (EntryRevision, StoredChange, Finding):
        yield from _stored(actor, model).filter(entry__in=entries)
    # The reply to a proposal holds its findings.
    changes = _stored(actor, StoredChange).filter(entry__in=entries)
    proposals = set(changes.values_list("revision__proposal", flat=True))
    yield from actor.workspace.stored_replies.filter(body__id__in=proposals)


def _stored(actor: Actor, model: type[Model]) -> QuerySet[Any]:
    return scan.stored(DECLARATIONS[model], actor.workspace_id)
