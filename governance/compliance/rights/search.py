"""The one search behind every request: what is tagged, what mentions, and what derives."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from audit.registry import DECLARATIONS
from governance.compliance.models import Item, RequestType, SubjectRequest, Why
from governance.compliance.rights import item_groups, progress, scan
from governance.proposals.models import Revision, StoredChange
from memory.documents.models import EntryRevision
from memory.formats.entries import Op
from memory.records.models import Derivation, Record
from memory.runs.models import Checkpoint, Outcome, Run
from memory.text.detectors.mentions import Mentions, folded, tokens_in
from memory.workspaces.models import Identifier, Subject

RECORD = Record._meta.label
#: These say something about a subject even when they hold no words.
_MEANINGFUL = (Run, Checkpoint, Outcome)
#: A shorter number may as well be a price or a year.
_DISTINCTIVE_DIGITS = 6
#: Each can cite a hundred records, and all of those go into one query.
_REVISIONS_AT_ONCE = 200


class Known(NamedTuple):
    """Something that the subject is known by. For their own id, there is no reporter."""

    id: str
    text: str
    reporter: str


def identifiers_of(subject: Subject) -> list[Known]:
    if subject.erased_at:
        return []
    others = subject.identifiers.order_by("id").values_list("id", "text", "reporter")
    return [Known(subject.id, subject.external_id, ""), *map(Known._make, others)]


def mentions_of(subject: Subject) -> Mentions:
    return Mentions({each.id: each.text for each in identifiers_of(subject)})


def chosen_identifiers(request: SubjectRequest) -> dict[str, str]:
    known = identifiers_of(request.subject)
    return {each.id: each.text for each in known if each.id not in request.excluded}


def group_of(request: SubjectRequest, row: scan.Row) -> str:
    """Erasure cannot keep a part of a run or document of theirs, so it offers no such choice."""
    goes_whole = request.type == RequestType.ERASURE and row.subject == request.subject_id
    return (goes_whole and row.deleted_with) or row.part_of or row.key


def is_theirs(request: SubjectRequest, row: scan.Row) -> bool:
    """Tagged with the subject, and more than a link between other rows."""
    says_something = row.declaration.model in _MEANINGFUL or any(row.values.values())
    return row.subject == request.subject_id and says_something


def refresh(request: SubjectRequest) -> None:
    """Find its items as they are now, keeping those already dealt with. The caller has the turn."""
    with transaction.atomic():
        progress.note(request, phase="Searching", done=0, total=0, searched_at=None)
        _drop_earlier_results(request)
    _save(request, _tagged_or_mentioning(request))
    add_derived_records(request)
    _save(request, _derived_checkpoints(request))
    _save(request, _derived_entries(request))
    request.searched_at = timezone.now()
    progress.note(request, phase="", searched_at=request.searched_at)


def add_derived_records(request: SubjectRequest) -> None:
    """Items are visited in the order in which they were added, so this follows every chain."""
    for page in scan.in_pages(request.items.filter(model=RECORD, included=True)):
        links = Derivation.objects.filter(origin__in=[item.row for item in page])
        for batch in scan.in_pages(links.values_list("id", "record", "record__scope__subject")):
            # One that was found as a mention goes whole, if it also derives from their data.
            also = request.items.filter(key__in=[pk for _, pk, _ in batch])
            ids = [each.id for each in also if each.why == Why.MENTION and not each.outcome]
            Item.objects.filter(id__in=ids, included=False).delete()
            Item.objects.filter(id__in=ids).update(why=Why.DERIVED, may_be_namesake=False)
            _save(request, (_derived(Record, pk, owner, pk) for _, pk, owner in batch))


def _drop_earlier_results(request: SubjectRequest) -> None:
    waiting = request.items.filter(outcome="")
    if request.items.filter(outcome="deleted").exists():
        # Deleting a record takes the links by which whatever derives from it was found.
        derived = waiting.filter(why=Why.DERIVED)
        derived.update(included=True)
        derived.filter(group__in=request.excluded).update(included=False)
        waiting = waiting.exclude(why=Why.DERIVED)
    waiting.delete()


def _tagged_or_mentioning(request: SubjectRequest) -> Iterator[Item]:
    chosen, everything = chosen_identifiers(request), mentions_of(request.subject)
    doubtful = _shared_with_others(request, everything)
    doubtful |= {each.id for each in identifiers_of(request.subject) if _is_common(each.text)}
    # An address or a number is one person's. A full name in someone else's data may not be.
    doubtful_elsewhere = doubtful | {key for key, text in chosen.items() if _is_name(text)}
    for row in scan.rows(request.workspace_id):
        model, matched = row.declaration.model, row.matches(everything)
        is_tagged = row.subject == request.subject_id
        if not (matched or is_theirs(request, row)):
            continue
        owner = "" if is_tagged else row.subject or ""
        yield Item(
            key=row.key,
            group=group_of(request, row),
            model=model._meta.label,
            row=row.pk,
            why=Why.TAGGED if is_tagged else Why.MENTION,
            identifiers=sorted(matched),
            owner=owner,
            may_be_namesake=not is_tagged
            and row.part_of != item_groups.REPLIES
            and matched <= (doubtful_elsewhere if owner else doubtful),
            included=is_tagged or not matched.isdisjoint(chosen),
        )


def _shared_with_others(request: SubjectRequest, mentions: Mentions) -> set[str]:
    """The identifiers that are all or part of someone else's."""
    others = Identifier.objects.filter(subject__workspace=request.workspace_id)
    others = others.exclude(subject=request.subject_id)
    return {
        span.label
        for page in scan.in_pages(others.values_list("id", "text"))
        for _, text in page
        for span in mentions.find(text)
    }


def _is_name(text: str) -> bool:
    return not any(character.isdigit() or character == "@" for character in folded(text))


def _is_common(text: str) -> bool:
    """A first name alone, or an id such as 42."""
    if text.isdigit():
        return len(text) < _DISTINCTIVE_DIGITS
    return _is_name(text) and len(tokens_in(text)) == 1


def _rows_found(request: SubjectRequest, model: type[Record | Run]) -> QuerySet[Any, Any]:
    return request.items.filter(model=model._meta.label, included=True).values("row")


def _derived_checkpoints(request: SubjectRequest) -> Iterator[Item]:
    """A checkpoint is opaque, and may hold whatever its run was served or told."""
    served = Run.objects.filter(records__record__in=_rows_found(request, Record))
    found = Checkpoint.objects.filter(Q(run__in=served) | Q(run__in=_rows_found(request, Run)))
    for page in scan.in_pages(found.values_list("id", "run__subject")):
        yield from (_derived(Checkpoint, pk, owner, pk) for pk, owner in page)


def _derived_entries(request: SubjectRequest) -> Iterator[Item]:
    """Text that was proposed, and perhaps approved, on the evidence of their records."""
    revisions = Revision.objects.filter(proposal__workspace=request.workspace_id)
    citing = revisions.exclude(evidence=[]).values_list("id", "evidence", "proposal__subject")
    for page in scan.in_pages(citing, _REVISIONS_AT_ONCE):
        cited = {record for _, evidence, _ in page for record in evidence}
        found = _rows_found(request, Record).filter(key__in=cited)
        theirs = set(found.values_list("key", flat=True))
        for revision, evidence, owner in page:
            if theirs.isdisjoint(evidence):
                continue
            written = StoredChange.objects.filter(revision=revision, op__in=[Op.ADD, Op.REPLACE])
            applied = EntryRevision.objects.filter(id__in=written.values("entry_revision"))
            yield from (_derived(StoredChange, e.pk, owner, e.entry) for e in written.only("entry"))
            yield from (
                _derived(EntryRevision, e.pk, owner, e.entry_id) for e in applied.only("entry")
            )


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
            request.items.filter(key__in=again, outcome="redacted").update(outcome="")
