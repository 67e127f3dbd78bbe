"""Records that went to someone outside, whom their subjects have a right to be told of."""

from collections.abc import Collection, Iterable, Mapping

from django.db.models import Min, Q
from django.utils import timezone

from audit.digests import keyed_digest
from governance.compliance.models import DisclosedRecord, Disclosure, SubjectRequest
from governance.evaluation.models import Endpoint, Use
from memory import limits
from memory.records.models import Record
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock

_PURPOSES = {Use.REFLECTION: "to draw lessons from", Use.JUDGE: "to check a change to their notes"}


def note(actor: Actor, records: Iterable[Record], *, source: str, **about: str) -> None:
    """Call it before they leave. Noting one again changes nothing."""
    _note(actor, {e.id: e.scope.subject_id or "" for e in records}, source=source, **about)


def note_sent(actor: Actor, endpoint: Endpoint, record_ids: Collection[str]) -> None:
    records = Record.objects.filter(id__in=record_ids).select_related("scope").only("scope")
    note(actor, records, **_as_recipient(actor, endpoint))


def note_judged(actor: Actor, endpoint: Endpoint, proposal_id: str, subject_id: str) -> None:
    _note(actor, {proposal_id: subject_id}, **_as_recipient(actor, endpoint))


@needs_lock
def _note(actor: Actor, subjects: Mapping[str, str], *, source: str, **about: str) -> None:
    disclosure, _ = Disclosure.objects.get_or_create(
        workspace=actor.workspace, source=source, defaults=about
    )
    now = timezone.now()
    DisclosedRecord.objects.bulk_create(
        (
            DisclosedRecord(disclosure=disclosure, record=key, subject=subject, created_at=now)
            for key, subject in subjects.items()
        ),
        ignore_conflicts=True,
    )


def _as_recipient(actor: Actor, endpoint: Endpoint) -> dict[str, str]:
    """An endpoint that is given another address or model is another recipient."""
    what = f"The model {endpoint.model}" if endpoint.model else "The program"
    recipient = f"{what} at {endpoint.host}"
    digest = keyed_digest(actor.workspace.digest_key, "recipient", endpoint.use, recipient)
    return {
        "source": f"end_{digest[:24]}",
        "recipient": recipient[: limits.NAME_CHARACTERS],
        "purpose": _PURPOSES.get(Use(endpoint.use), "to test a change of an agent's rules"),
    }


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
