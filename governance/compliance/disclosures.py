"""Records that went to someone outside, whom their subjects have a right to be told of."""

from collections.abc import Collection, Iterable, Sequence
from urllib.parse import urlsplit

from django.db.models import Min, Q
from django.utils import timezone

from audit.digests import keyed_digest
from governance.compliance.models import DisclosedRecord, Disclosure, SubjectRequest
from governance.evaluation.models import Endpoint, Use
from memory import limits
from memory.records.models import Record
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock


@needs_lock
def note(actor: Actor, records: Sequence[Record], *, source: str, **about: str) -> None:
    """Call it before they leave. Noting one again changes nothing."""
    disclosure, _ = Disclosure.objects.get_or_create(
        workspace=actor.workspace, source=source, defaults=about
    )
    now = timezone.now()
    DisclosedRecord.objects.bulk_create(
        (
            DisclosedRecord(
                disclosure=disclosure, record=e.id, subject=e.scope.subject_id or "", created_at=now
            )
            for e in records
        ),
        ignore_conflicts=True,
    )


def note_sent(actor: Actor, endpoint: Endpoint, record_ids: Collection[str]) -> None:
    """An endpoint that is given another address or model is another recipient."""
    host = urlsplit(endpoint.url).hostname
    recipient = (
        f"The model {endpoint.model} at {host}" if endpoint.model else f"The program at {host}"
    )
    digest = keyed_digest(actor.workspace.digest_key, "recipient", endpoint.use, recipient)
    is_reflection = endpoint.use == Use.REFLECTION
    note(
        actor,
        list(Record.objects.filter(id__in=record_ids).select_related("scope").only("scope")),
        source=f"end_{digest[:24]}",
        recipient=recipient[: limits.NAME_CHARACTERS],
        purpose="to draw lessons from" if is_reflection else "to test a change of an agent's rules",
    )


def recipients_of(record_ids: Collection[str]) -> Iterable[tuple[str, str]]:
    """Pairs of a record's id and a recipient."""
    found = DisclosedRecord.objects.filter(record__in=record_ids)
    return found.values_list("record", "disclosure__recipient")


def concerning(request: SubjectRequest) -> list[dict[str, str]]:
    """Of the subject's records, deleted ones too, and of other records that the search found."""
    found = request.items.filter(model=Record._meta.label, included=True).values("row")
    theirs = DisclosedRecord.objects.filter(Q(subject=request.subject_id) | Q(record__in=found))
    first = (
        theirs.values("disclosure")
        .annotate(first=Min("created_at"))
        .values_list("disclosure", "first")
    )
    dates = dict(first)
    return [
        {
            "id": each.source,
            "recipient": each.recipient,
            "purpose": each.purpose,
            "on": (dates[each.id] or each.created_at).date().isoformat(),
        }
        for each in request.workspace.disclosures.filter(id__in=dates).order_by("created_at")
    ]
