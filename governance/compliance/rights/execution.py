"""The jobs behind a request."""

from collections import defaultdict
from contextlib import suppress

from audit import ledger
from governance.compliance import purge
from governance.compliance.models import (
    ACTIONABLE,
    EXPORTS,
    RequestStatus,
    RequestType,
    SubjectRequest,
)
from governance.compliance.purge.open_readers import StillInUse
from governance.compliance.rights import (
    erasure,
    export_lifecycle,
    progress,
    receipts,
    rectification,
    restriction,
    scan,
    search,
    traces,
)
from governance.compliance.rights.identifiers import AN_AGENT, Identifiers, Use
from memory.text.mentions.distinctiveness import Grade
from memory.workspaces.actors import Actor, Via
from memory.workspaces.locking import locked

_HELD_UP = (
    "The purge is held up by another user of the database, such as an open transaction or a "
    "backup. It is tried again by itself. The server's operator can see the cause with "
    "`mnemogate purge`."
)


def search_for(request_id: str) -> None:
    if request := _in_state(request_id, *ACTIONABLE):
        with suppress(progress.Overtaken):
            progress.take_turn(request)
            search.refresh(request)


def carry_out(request_id: str, *, is_replay: bool = False) -> None:
    if request := _in_state(request_id, RequestStatus.RUNNING):
        # Whoever overtakes a job has seen to it that the work is done.
        with suppress(progress.Overtaken):
            progress.take_turn(request)
            _carry_out(_officer(request), request, is_replay)


def give_up(request_id: str) -> None:
    if request := _in_state(request_id, RequestStatus.RUNNING):
        with locked(request.workspace):
            why = "It failed several times; the worker's log says why. Run it again to resume."
            progress.move(Actor.system(request.workspace), request, RequestStatus.FAILED, why)


def purge_and_complete() -> None:
    waiting = SubjectRequest.objects.filter(status=RequestStatus.PURGING)
    # Only those that were erased before this purge began are covered by it.
    covered = list(waiting.select_related("workspace"))
    try:
        purge.purge()
    except StillInUse:
        waiting.update(detail=_HELD_UP)
        raise
    for request in covered:
        with suppress(progress.Overtaken):
            receipts.complete(Actor.system(request.workspace), request)


def _carry_out(actor: Actor, request: SubjectRequest, is_replay: bool) -> None:
    erased_at = request.subject.erased_at
    if request.type in EXPORTS:
        export_lifecycle.export(actor, request)
    elif erased_at and not (request.type == RequestType.ERASURE and _has_data(request)):
        why = f"This person was erased on {erased_at:%d %B %Y}. Nothing was left to do."
        with locked(actor.workspace):
            progress.note(request)
            progress.move(actor, request, RequestStatus.COMPLETED, why)
    elif request.type == RequestType.RECTIFICATION:
        rectification.rectify(actor, request)
    else:
        if not is_replay:
            _note_in_ledger(request)
        if request.type == RequestType.ERASURE:
            erasure.erase(actor, request, is_replay=is_replay)
        else:
            restriction.restrict(actor, request)


def _has_data(request: SubjectRequest) -> bool:
    return bool(request.result) or any(
        search.is_theirs(request, r) for r in scan.tagged(request.subject_id)
    )


def _note_in_ledger(request: SubjectRequest) -> None:
    """Enough for a restore to reach as far as this will, and no further."""
    workspace, identifiers = request.workspace, Identifiers(request)
    telling = [each for each in identifiers.counting if each.grade is not Grade.ORDINARY]
    chosen = {key for matched in request.accepted.values() for key in matched}
    reported: dict[str, list[traces.Trace]] = defaultdict(list)
    for each in identifiers.known.values():
        if each in telling or (each.id in chosen and each.use is not Use.DECLINED):
            reporter = min(each.agents, default=each.reporter) or AN_AGENT
            reported[reporter] += traces.traces_of(workspace, [each.text])
    waiting = [
        key for key, each in identifiers.known.items() if each.is_waiting and key not in chosen
    ]
    ledger.append(
        request.type,
        request.workspace_id,
        **request.outline | {"excluded": [*request.excluded, *waiting]},
        accepted=[key for key in request.accepted if key not in identifiers.known],
        reported=reported,
        offered=[key for key, each in identifiers.known.items() if each.was_offered],
        only_where_chosen=[
            key for key, each in identifiers.known.items() if each.is_waiting and key in chosen
        ],
        traces=[
            traces.trace_of_id(workspace, request.subject.external_id),
            *traces.traces_of(workspace, [each.text for each in telling]),
        ],
    )


def _in_state(request_id: str, *statuses: RequestStatus) -> SubjectRequest | None:
    found = SubjectRequest.objects.filter(id=request_id, status__in=statuses)
    return found.select_related("workspace").first()


def _officer(request: SubjectRequest) -> Actor:
    """The work is done in the name of whoever executed the request."""
    member = request.workspace.members.filter(user=request.officer).first()
    return Actor(request.workspace, Via.JOB, member=member)
