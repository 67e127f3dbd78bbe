"""A request's status, and working through its items a batch at a time.

Only one search or job works on a request. Whoever starts takes the turn, and whoever had it stops
at their next note of progress.
"""

from collections.abc import Iterator

from django.db.models import F, QuerySet
from django.utils import timezone

from audit.log import EventType
from governance.compliance import events
from governance.compliance.models import ACTIONABLE, ANSWERED, Item, RequestStatus, SubjectRequest
from governance.compliance.rights.scan import in_pages
from memory.documents.models import new_stamp
from memory.errors import Conflict
from memory.jobs.queue import enqueue
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock

EXECUTE_JOB = "compliance.execute"


class Overtaken(Conflict):
    def __init__(self) -> None:
        super().__init__("The request changed while it was being searched. Try again.")


def take_turn(request: SubjectRequest) -> None:
    request.turn = new_stamp()
    unmoved = SubjectRequest.objects.filter(id=request.id, status=request.status)
    if not unmoved.update(turn=request.turn):
        raise Overtaken
    request.refresh_from_db(fields=["excluded", "accepted", "corrections"])


def note(request: SubjectRequest, **values: object) -> None:
    """Store these values. In a transaction, this keeps the turn until its end."""
    ours = SubjectRequest.objects.filter(id=request.id, turn=request.turn)
    if not ours.update(turn=request.turn, **values):
        raise Overtaken


@needs_lock
def move(
    actor: Actor,
    request: SubjectRequest,
    status: RequestStatus,
    detail: str = "",
    event: EventType | None = None,
) -> None:
    request.status, request.detail, request.phase, request.turn = status, detail, "", new_stamp()
    request.completed_at = timezone.now() if status in ANSWERED else None
    changed = ["status", "detail", "phase", "turn", "completed_at"]
    if status not in (*ACTIONABLE, RequestStatus.RUNNING):
        request.offers = []
        changed.append("offers")
    request.save(update_fields=changed)
    (event or events.REQUEST_MOVED[status]).record(
        actor, request.id, type=request.type, subject=request.subject_id
    )


@needs_lock
def hand_to_job(actor: Actor, request: SubjectRequest, event: EventType | None = None) -> None:
    move(actor, request, RequestStatus.RUNNING, event=event)
    enqueue(EXECUTE_JOB, request.id, workspace=actor.workspace_id)


def begin(request: SubjectRequest, phase: str, total: int = 0) -> None:
    note(request, phase=phase, done=0, total=total)


def working_through(
    request: SubjectRequest, phase: str, items: QuerySet[Item], size: int = 200
) -> Iterator[list[Item]]:
    """Batches of items of one model each."""
    begin(request, phase, items.count())
    for page in in_pages(items, size):
        for model in dict.fromkeys(item.model for item in page):
            yield [item for item in page if item.model == model]
        note(request, done=F("done") + len(page))


def settle(items: list[Item], outcome: str) -> None:
    Item.objects.filter(id__in=[item.id for item in items]).update(outcome=outcome)
