"""A request's status, and working through its items a batch at a time."""

from collections.abc import Iterator

from django.db.models import F, QuerySet
from django.utils import timezone

from governance.compliance import events
from governance.compliance.models import ANSWERED, Item, RequestStatus, SubjectRequest
from governance.compliance.rights.scanning import in_pages
from memory.workspaces.actors import Actor


def move(actor: Actor, request: SubjectRequest, status: RequestStatus, detail: str = "") -> None:
    request.status, request.detail, request.phase = status, detail, ""
    request.completed_at = timezone.now() if status in ANSWERED else None
    request.save()
    events.REQUEST_MOVED[status].record(
        actor, request.id, type=request.type, subject=request.subject_id
    )


def begin(request: SubjectRequest, phase: str, total: int = 0) -> None:
    SubjectRequest.objects.filter(id=request.id).update(phase=phase, done=0, total=total)


def working_through(
    request: SubjectRequest, phase: str, items: QuerySet[Item], size: int = 200
) -> Iterator[list[Item]]:
    """Batches of items of one model each."""
    begin(request, phase, items.count())
    for page in in_pages(items, size):
        for model in dict.fromkeys(item.model for item in page):
            yield [item for item in page if item.model == model]
        SubjectRequest.objects.filter(id=request.id).update(done=F("done") + len(page))


def settle(items: list[Item], outcome: str) -> None:
    Item.objects.filter(id__in=[item.id for item in items]).update(outcome=outcome)
