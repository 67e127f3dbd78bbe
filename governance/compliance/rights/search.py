"""The one search behind every request: what is tagged, what mentions, and what derives."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from audit.registry import DECLARATIONS
from governance import lineage
from governance.compliance.models import (
    EXPORTS,
    Hold,
    Item,
    RequestType,
    SubjectRequest,
    Undecided,
    Why,
)
from governance.compliance.rights import offers, progress, scan
from governance.compliance.rights.identifiers import Identifiers
from governance.compliance.rights.namesakes import Namesakes
from governance.proposals.models import Proposal, StoredChange
from memory.documents.models import EntryRevision
from memory.formats.entries import Op
from memory.records.models import Record
from memory.runs.models import Checkpoint, Outcome, Run, ThreadPart
from memory.workspaces.models import StoredReply

RECORD = Record._meta.label
#: These say something about a subject even when they hold no words.
_MEANINGFUL = (Run, Checkpoint, Outcome)
#: Nobody can judge a match in these by reading it, so ordinary words are not looked for there.
_OPAQUE = (Checkpoint, ThreadPart, StoredReply)
#: An erasure blanks its own subject's notes whole, so they are no items.
_CASE_NOTES = (SubjectRequest, Hold)
#: An item gives one reason, and a choice of it overrides them all.
_GRAVEST_FIRST = (
    Undecided.SOMEONE_ELSE,
    Undecided.LOCKED,
    Undecided.OTHER_AGENT,
    Undecided.ORDINARY,
)


def group_of(request: SubjectRequest, row: scan.Row) -> str:
    """Erasure cannot keep a part of a run or document of theirs, so it offers no such choice."""
    goes_whole = request.type == RequestType.ERASURE and row.subject == request.subject_id
    return (goes_whole and row.deleted_with) or row.part_of or row.key


def is_theirs(request: SubjectRequest, row: scan.Row) -> bool:
    """Tagged with the subject, and more than a link between other rows."""
    says_something = row.declaration.model in _MEANINGFUL or any(row.values.values())
    return row.subject == request.subject_id and says_something


def refresh(request: SubjectRequest, since: datetime | None = None) -> Identifiers:
    """Find its items as they are now, keeping those already dealt with. The caller has the turn.

    With ``since``, it only adds what has been written after the search that began then.
    """
    if since is None:
        request.offers = offers.find(request)
        with transaction.atomic():
            progress.note(
                request, phase="Searching", done=0, total=0, searched_at=None, offers=request.offers
            )
            _drop_earlier_results(request)
    identifiers = Identifiers(request)
    add_tagged(identifiers)
    _save(request, _mentioning(identifiers, since))
    add_derived_records(request)
    _save(request, _derived_checkpoints(request))
    _save(request, _derived_entries(identifiers))
    request.searched_at = timezone.now()
    progress.note(request, phase="", searched_at=request.searched_at)
    return identifiers


def add_tagged(identifiers: Identifiers) -> None:
    request = identifiers.request

    def item(row: scan.Row) -> Item:
        spans = identifiers.without_inner_offers(row.mentions_of(identifiers.mentions))
        return _item(request, row, Why.TAGGED, {span.label for _, span in spans})

    theirs = (row for row in scan.tagged(request.subject_id) if is_theirs(request, row))
    _save(request, map(item, theirs))


def add_derived_records(request: SubjectRequest) -> None:
    """Items are visited in the order in which they were added, so this follows every chain."""
    for page in scan.in_pages(request.items.filter(model=RECORD, included=True)):
        for batch in _with_owners(Record, lineage.derived_from([item.row for item in page])):
            # One that was found as a mention goes whole, if it also derives from their data.
            also = request.items.filter(key__in=[pk for pk, _ in batch])
            ids = [each.id for each in also if each.why == Why.MENTION and not each.outcome]
            Item.objects.filter(id__in=ids, included=False).delete()
            Item.objects.filter(id__in=ids).update(
                why=Why.DERIVED, may_be_namesake=False, undecided=""
            )
            _save(request, (_derived(Record, pk, owner, pk) for pk, owner in batch))


def _drop_earlier_results(request: SubjectRequest) -> None:
    waiting = request.items.filter(outcome__in=["", "residue"])
    if request.items.filter(outcome="deleted").exists():
        # Deleting a record takes the links by which whatever derives from it was found.
        derived = waiting.filter(why=Why.DERIVED)
        derived.update(included=True)
        derived.filter(group__in=request.excluded).update(included=False)
        waiting = waiting.exclude(why=Why.DERIVED)
    waiting.delete()


def _mentioning(identifiers: Identifiers, since: datetime | None) -> Iterator[Item]:
    request, namesakes = identifiers.request, Namesakes(identifiers)
    for declaration in scan.searched_models() if identifiers.known else ():
        is_opaque = declaration.model in _OPAQUE
        mentions = identifiers.telling_mentions if is_opaque else identifiers.mentions
        found = scan.written_since(declaration, request.workspace_id, since)
        if declaration.model in _CASE_NOTES and request.type == RequestType.ERASURE:
            found = found.exclude(subject=request.subject_id)
        for row in scan.candidates(declaration, found, mentions.prefilter):
            if row.subject == request.subject_id:
                continue
            if spans := identifiers.without_inner_offers(row.mentions_of(mentions)):
                item = _item(request, row, Why.MENTION, {span.label for _, span in spans})
                item.owner = row.subject or ""
                obstacles = identifiers.obstacles(item.group, item.owner, spans)
                item.included = None in obstacles
                item.undecided = next((each for each in _GRAVEST_FIRST if each in obstacles), "")
                item.may_be_namesake = namesakes.may_be_one(item)
                yield item


def _item(request: SubjectRequest, row: scan.Row, why: Why, matched: set[str]) -> Item:
    label, group = row.declaration.model._meta.label, group_of(request, row)
    return Item(
        key=row.key, group=group, model=label, row=row.pk, why=why, identifiers=sorted(matched)
    )


def _rows_found(request: SubjectRequest, model: type[Record | Run]) -> QuerySet[Item]:
    return request.items.filter(model=model._meta.label, included=True)


def _derived_checkpoints(request: SubjectRequest) -> Iterator[Item]:
    """A checkpoint is opaque, and may hold whatever its run was served or told."""
    for model in (Record, Run):
        for page in scan.in_pages(_rows_found(request, model).values_list("id", "row")):
            ids = [row for _, row in page]
            runs = {run for _, run in lineage.runs_served(ids)} if model is Record else ids
            for batch in _with_owners(Checkpoint, lineage.checkpoints_saved(runs)):
                yield from (_derived(Checkpoint, pk, owner, pk) for pk, owner in batch)


def _with_owners(model: type[Any], pairs: lineage.Pairs) -> Iterator[list[tuple[str, str | None]]]:
    """What a step led to, a batch at a time, each with the subject that it is tagged with."""
    ids = iter(sorted({end for _, end in pairs}))
    owned = model.objects.order_by("id").values_list("id", DECLARATIONS[model].subject)
    while batch := list(islice(ids, scan.ROWS_AT_ONCE)):
        yield list(owned.filter(id__in=batch))


def _derived_entries(identifiers: Identifiers) -> Iterator[Item]:
    """Text that was proposed, and perhaps approved, on the evidence of their records."""
    request = identifiers.request
    sources = _rows_found(request, Record)
    if request.type in EXPORTS:
        # What was drawn from someone else's record is about them.
        sources = sources.filter(why=Why.TAGGED)

    def theirs(cited: set[str]) -> set[str]:
        return set(sources.filter(key__in=cited).values_list("key", flat=True))

    citing = {revision for _, revision in lineage.revisions_citing(request.workspace_id, theirs)}
    for revision in sorted(citing):
        written = StoredChange.objects.filter(revision=revision, op__in=[Op.ADD, Op.REPLACE])
        applied = EntryRevision.objects.filter(id__in=written.values("entry_revision"))
        for owner, proposer in Proposal.objects.filter(revisions=revision).values_list(
            "subject", "agent"
        ):
            for rows in (written, applied):
                for pk, entry in rows.values_list("pk", "entry"):
                    item = _derived(rows.model, pk, owner, entry)
                    # An erasure only asks reviewers to read it. A restriction stops serving it.
                    if request.type == RequestType.RESTRICTION:
                        item.undecided = identifiers.obstacle_to_evidence(entry, proposer) or ""
                        item.included = not item.undecided
                    yield item


def _derived(model: type[Any], pk: str | int, owner: str | None, group: str) -> Item:
    key, label = scan.key_of(DECLARATIONS[model], pk), model._meta.label
    return Item(key=key, group=group, model=label, row=pk, why=Why.DERIVED, owner=owner or "")


def _save(request: SubjectRequest, items: Iterable[Item]) -> None:
    excluded, items = set(request.excluded), iter(items)
    while batch := list(islice(items, scan.ROWS_AT_ONCE)):
        for item in batch:
            item.request = request
            if item.group in excluded and request.offers_choice_of(item):
                item.included = False
        with transaction.atomic():
            progress.note(request)
            Item.objects.bulk_create(batch, ignore_conflicts=True)
            # A run that is still at work can mention them anew after it was redacted.
            again = [item.key for item in batch if item.why == Why.MENTION and item.included]
            settled = request.items.filter(key__in=again, outcome__in=["", "redacted", "unchanged"])
            settled.update(outcome="", included=True)
