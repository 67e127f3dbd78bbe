"""The one search behind every request: what is tagged, what mentions, and what derives."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from audit.registry import DECLARATIONS
from governance.compliance.models import Item, SubjectRequest, Why
from governance.compliance.rights import scanning
from governance.proposals.models import Proposal, Status
from memory.documents.models import EntryRevision
from memory.records.models import Derivation, Record
from memory.runs.models import Checkpoint
from memory.text.identifiers import Mentions, folded
from memory.workspaces.models import Identifier, Subject

RECORD = Record._meta.label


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


def chosen_identifiers(request: SubjectRequest) -> dict[str, str]:
    known = identifiers_of(request.subject)
    return {each.id: each.text for each in known if each.id not in request.excluded}


def refresh(request: SubjectRequest) -> None:
    """Find the request's items as they are now. Those already dealt with stay on its list."""
    request.items.filter(outcome="").delete()
    _save(request, _tagged_or_mentioning(request))
    _add_derived_records(request)
    _save(request, _otherwise_derived(request))
    request.searched_at = timezone.now()
    SubjectRequest.objects.filter(id=request.id).update(searched_at=request.searched_at)


def _tagged_or_mentioning(request: SubjectRequest) -> Iterator[Item]:
    chosen = chosen_identifiers(request)
    everything = Mentions({each.id: each.text for each in identifiers_of(request.subject)})
    shared = _shared_with_others(request, chosen)
    for row in scanning.rows(request.workspace_id):
        is_tagged = row.subject == request.subject_id
        matched = row.matches(everything)
        if not (is_tagged or matched):
            continue
        owner = "" if is_tagged else row.subject or ""
        # An address or a number is one person's. A name in someone else's data may not be.
        doubtful = shared | {key for key, text in chosen.items() if owner and _is_name(text)}
        yield Item(
            key=row.key,
            model=row.declaration.model._meta.label,
            row=row.pk,
            why=Why.TAGGED if is_tagged else Why.MENTION,
            identifiers=sorted(matched),
            owner=owner,
            may_be_namesake=not is_tagged and matched <= doubtful,
            included=is_tagged or not matched.isdisjoint(chosen),
        )


def _shared_with_others(request: SubjectRequest, chosen: dict[str, str]) -> set[str]:
    """The identifiers that are all or part of someone else's."""
    others = Identifier.objects.filter(subject__workspace=request.workspace_id)
    mentions = Mentions(chosen)
    return {
        span.label
        for page in scanning.in_pages(
            others.exclude(subject=request.subject_id).values_list("id", "text")
        )
        for _, text in page
        for span in mentions.find(text)
    }


def _is_name(text: str) -> bool:
    return not any(character.isdigit() or character == "@" for character in folded(text))


def _add_derived_records(request: SubjectRequest) -> None:
    """Items are visited in the order in which they were added, so this follows every chain."""
    excluded = set(request.excluded)
    for page in scanning.in_pages(request.items.filter(model=RECORD, included=True)):
        links = Derivation.objects.filter(origin__in=[item.row for item in page])
        for batch in scanning.in_pages(links.values_list("id", "record", "record__scope__subject")):
            _save(request, (_derived(Record, pk, owner) for _, pk, owner in batch))
            # One that was found as a mention goes whole, if it also derives from their data.
            also = request.items.filter(
                key__in={pk for _, pk, _ in batch} - excluded, why=Why.MENTION
            )
            also.update(why=Why.DERIVED, may_be_namesake=False, included=True)


def _otherwise_derived(request: SubjectRequest) -> Iterator[Item]:
    """Checkpoints of runs that were served their records, and entries that cite them."""
    records = request.items.filter(model=RECORD, included=True)
    served = Checkpoint.objects.filter(run__records__record__in=records.values("row")).distinct()
    for page in scanning.in_pages(served.values_list("id", "run__subject")):
        yield from (_derived(Checkpoint, pk, owner) for pk, owner in page)

    applied = Proposal.objects.filter(workspace=request.workspace_id, status=Status.APPLIED)
    for page in scanning.in_pages(applied.values_list("id", "current__evidence", "subject")):
        for proposal_id, evidence, owner in page:
            if evidence and records.filter(key__in=evidence).exists():
                brought_in: QuerySet[EntryRevision, str] = EntryRevision.objects.filter(
                    version__source=proposal_id
                ).values_list("id", flat=True)
                yield from (_derived(EntryRevision, pk, owner) for pk in brought_in)


def _derived(model: type[Record | Checkpoint | EntryRevision], pk: str, owner: str | None) -> Item:
    key = scanning.key_of(DECLARATIONS[model], pk)
    return Item(key=key, model=model._meta.label, row=pk, why=Why.DERIVED, owner=owner or "")


def _save(request: SubjectRequest, items: Iterable[Item]) -> None:
    excluded, items = set(request.excluded), iter(items)
    while batch := list(islice(items, scanning.ROWS_AT_ONCE)):
        for item in batch:
            item.request = request
            item.included = item.included and item.key not in excluded
        Item.objects.bulk_create(batch, ignore_conflicts=True)
