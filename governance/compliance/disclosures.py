"""Records that went to someone outside, whom their subjects have a right to be told of."""

from collections.abc import Collection, Iterable, Sequence

from django.db.models import Q

from governance.compliance.models import DisclosedRecord, Disclosure, SubjectRequest
from memory.records.models import Record
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock


@needs_lock
def note(actor: Actor, records: Sequence[Record], *, source: str, recipient: str) -> None:
    """Call it before they leave. Noting one again changes nothing."""
    disclosure, _ = Disclosure.objects.get_or_create(
        workspace=actor.workspace, source=source, defaults={"recipient": recipient}
    )
    DisclosedRecord.objects.bulk_create(
        (
            DisclosedRecord(disclosure=disclosure, record=e.id, subject=e.scope.subject_id or "")
            for e in records
        ),
        ignore_conflicts=True,
    )


def recipients_of(record_ids: Collection[str]) -> Iterable[tuple[str, str]]:
    """Pairs of a record's id and a recipient."""
    found = DisclosedRecord.objects.filter(record__in=record_ids)
    return found.values_list("record", "disclosure__recipient")


def concerning(request: SubjectRequest) -> list[dict[str, str]]:
    """Of the subject's records, deleted ones too, and of other records that the search found."""
    found = request.items.filter(model=Record._meta.label, included=True).values("row")
    theirs = DisclosedRecord.objects.filter(Q(subject=request.subject_id) | Q(record__in=found))
    made = request.workspace.disclosures.filter(id__in=theirs.values("disclosure"))
    return [
        {"id": each.source, "recipient": each.recipient, "on": each.created_at.date().isoformat()}
        for each in made.order_by("created_at")
    ]
