"""The jobs behind a request."""

from governance.compliance import purging
from governance.compliance.models import EXPORTS, RequestStatus, RequestType, SubjectRequest
from governance.compliance.rights import (
    erasure,
    exporting,
    progress,
    receipts,
    rectification,
    restriction,
    search,
    traces,
)
from memory.workspaces.actors import Actor, Via
from memory.workspaces.locking import locked


def carry_out(request_id: str, *, is_replay: bool = False) -> None:
    request = _running(request_id)
    if request is None:
        return
    actor = _officer(request)
    if request.subject.erased_at:
        with locked(actor.workspace):
            request.export_path.unlink(missing_ok=True)
            progress.move(actor, request, RequestStatus.REFUSED, "The subject has been erased.")
    elif request.type in EXPORTS:
        exporting.export(actor, request)
    elif request.type == RequestType.ERASURE:
        erasure.erase(actor, request, is_replay=is_replay)
    elif request.type == RequestType.RECTIFICATION:
        rectification.rectify(actor, request)
    else:
        if not is_replay:
            known = search.chosen_identifiers(request).values()
            erasure.note_in_ledger(request, traces.traces_of(actor.workspace, known))
        restriction.restrict(actor, request)


def give_up(request_id: str) -> None:
    if request := _running(request_id):
        with locked(request.workspace):
            why = "It failed several times; the worker's log says why. Execute it again to resume."
            progress.move(Actor.system(request.workspace), request, RequestStatus.FAILED, why)


def purge_and_complete() -> None:
    waiting = SubjectRequest.objects.filter(status=RequestStatus.PURGING)
    # Only those that were erased before this purge began are covered by it.
    covered = list(waiting.select_related("workspace"))
    purging.purge()
    for request in covered:
        receipts.complete(Actor.system(request.workspace), request)


def _running(request_id: str) -> SubjectRequest | None:
    running = SubjectRequest.objects.filter(id=request_id, status=RequestStatus.RUNNING)
    return running.select_related("workspace", "subject").first()


def _officer(request: SubjectRequest) -> Actor:
    """The work is done in the name of whoever executed the request."""
    member = request.workspace.members.filter(user=request.officer).first()
    return Actor(request.workspace, Via.JOB, member=member)
