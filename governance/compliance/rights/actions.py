"""What a compliance member does with a subject's request."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date

from django.db import transaction
from django.utils import timezone

from audit import ledger
from governance.compliance import events
from governance.compliance.models import ACTIONABLE, RequestStatus, RequestType, SubjectRequest
from governance.compliance.rights import (
    deadlines,
    progress,
    rectification,
    restriction,
    search,
    selectors,
)
from memory import limits
from memory.clean_input import clean_note, clean_text
from memory.errors import Conflict, Invalid, NotFound
from memory.jobs.models import Job
from memory.jobs.queue import enqueue
from memory.workspaces.actions.subjects import ensure_subject
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import Subject

SEARCH_JOB = "compliance.search"
#: Once begun, a restore would carry these out, so they can no longer be refused.
_IN_THE_LEDGER = (RequestType.ERASURE, RequestType.RESTRICTION)


def register(
    actor: Actor, kind: RequestType, subject: str, received_on: date | None = None
) -> SubjectRequest:
    """Someone whom no agent has tagged may still be mentioned, so an unknown subject is added."""
    selectors.require_officer(actor)
    today = timezone.localdate()
    received_on = received_on or today
    if not 1995 < received_on.year < 9000:
        raise Invalid("received_on is not a date on which a request can have come.")
    with locked(actor.workspace):
        request = actor.workspace.subject_requests.create(
            subject=ensure_subject(actor, subject),
            type=kind,
            received_on=received_on,
            due_on=deadlines.due_date(received_on, actor.workspace.policy.holidays),
        )
        events.REQUEST_OPENED.record(actor, request.id, type=kind, subject=request.subject_id)
    return request


def note_identity(actor: Actor, request_id: str, note: str) -> SubjectRequest:
    with _acting_on(actor, request_id) as request:
        request.identity_note = clean_note(note, "How their identity was checked")
        request.save(update_fields=["identity_note"])
        events.REQUEST_NOTED.record(actor, request.id)
    return request


def extend(actor: Actor, request_id: str, reason: str) -> SubjectRequest:
    with _acting_on(actor, request_id) as request:
        if request.extension_reason:
            raise Conflict("A request can be extended only once.")
        if request.is_overdue:
            raise Conflict("A request can be extended only within its first month.")
        request.extension_reason = clean_note(reason, "A reason")
        request.due_on = deadlines.due_date(
            request.received_on, actor.workspace.policy.holidays, deadlines.EXTENDED_MONTHS
        )
        request.save(update_fields=["extension_reason", "due_on"])
        events.REQUEST_EXTENDED.record(actor, request.id, due=request.due_on.isoformat())
    return request


def refuse(actor: Actor, request_id: str, reason: str) -> SubjectRequest:
    with _acting_on(actor, request_id) as request:
        if request.status == RequestStatus.FAILED and request.type in _IN_THE_LEDGER:
            raise Conflict("It is partly done. Execute it again to finish it.")
        progress.move(actor, request, RequestStatus.REFUSED, clean_note(reason, "A reason"))
    return request


def add_identifiers(actor: Actor, request_id: str, identifiers: Iterable[str]) -> None:
    with _acting_on(actor, request_id) as request:
        ensure_subject(actor, request.subject.external_id, identifiers)
        _outdate_search(request)


def preview(actor: Actor, request_id: str, *, search_again: bool = True) -> SubjectRequest:
    """Bring its items up to date. Looking at a subject's data is an event too."""
    request = selectors.request(actor, request_id)
    if request.status in ACTIONABLE and (search_again or not request.searched_at):
        _search_now(request)
    return _looked_at(actor, request)


def preview_if_ready(actor: Actor, request_id: str, *, search_again: bool) -> SubjectRequest:
    """The same, but a job does the searching. Until it has, ``searched_at`` is None."""
    with _acting_on(actor, request_id) as request:
        if search_again and request.searched_at:
            _outdate_search(request)
        if request.searched_at:
            return _looked_at(actor, request)
        if not Job.objects.filter(name=SEARCH_JOB, arguments=[request.id]).exists():
            enqueue(SEARCH_JOB, request.id, workspace=actor.workspace_id)
    return request


def choose(actor: Actor, request_id: str, choices: Mapping[str, bool]) -> SubjectRequest:
    """Include or exclude items and identifiers, by their ids."""
    _search_for_unknown(actor, request_id, set(choices))
    with _acting_on(actor, request_id) as request:
        if unknown := _unknown(request, set(choices)):
            raise Invalid(f"{min(unknown)[:60]!r} is no item or identifier of this request.")
        left_out = {key for key, included in choices.items() if not included}
        excluded = sorted(set(request.excluded) - choices.keys() | left_out)
        if excluded != request.excluded:
            request.excluded = excluded
            request.save(update_fields=["excluded"])
            _outdate_search(request)
            events.REQUEST_CHOSEN.record(actor, request.id, excluded=len(excluded))
    return request


def execute(
    actor: Actor,
    request_id: str,
    *,
    choices: Mapping[str, bool] | None = None,
    corrections: Mapping[str, str] | None = None,
) -> SubjectRequest:
    """Start the work. It searches again, so what has arrived since the preview is not missed."""
    _search_for_unknown(actor, request_id, {*(choices or ()), *(corrections or ())})
    with _acting_on(actor, request_id) as request:
        if choices:
            request = choose(actor, request_id, choices)
        if bool(corrections) != (request.type == RequestType.RECTIFICATION):
            raise Invalid("A rectification, and no other request, needs corrections.")
        request.corrections = {key: _corrected(text) for key, text in (corrections or {}).items()}
        for key in request.corrections:
            rectification.correctable(actor, request, key)
        request.officer = actor.id
        request.save(update_fields=["corrections", "officer"])
        if request.type == RequestType.ERASURE and request.subject.held_at:
            why = f"A legal hold stops this erasure: {request.subject.hold_reason}"
            if request.status == RequestStatus.FAILED:
                # Once held, it would pass for one that never began, and could be refused.
                raise Conflict(why, code="held")
            progress.move(actor, request, RequestStatus.HELD, why)
        else:
            progress.hand_to_job(actor, request)
    return request


def lift_restriction(actor: Actor, request_id: str) -> SubjectRequest:
    with locked(actor.workspace):
        request = selectors.request(actor, request_id)
        if not request.is_restricting:
            raise Conflict("This is no restriction in force.")
        restriction.lift(actor, request)
        # Unlike an erasure's entry, this one would do harm if its change did not commit.
        transaction.on_commit(lambda: ledger.append("lift", actor.workspace_id, request=request.id))
    return request


@transaction.atomic
def note_download(actor: Actor, request_id: str) -> SubjectRequest:
    request = selectors.request(actor, request_id)
    if not request.has_download:
        if request.status == RequestStatus.COMPLETED:
            raise NotFound("It has no download, or its export has expired or been erased.")
        raise Conflict(f"There is nothing to download while the request is {request.status}.")
    events.REQUEST_DOWNLOADED.record(actor, request.id, subject=request.subject_id)
    return request


def set_hold(actor: Actor, subject: str, reason: str | None) -> Subject:
    """Place a legal hold, which stops erasure, redaction and retention, or with None lift it."""
    selectors.require_officer(actor)
    with locked(actor.workspace):
        held = ensure_subject(actor, subject)
        if held.requests.filter(type=RequestType.ERASURE, status=RequestStatus.RUNNING).exists():
            raise Conflict("This subject is being erased right now.")
        if reason is None and not held.held_at:
            raise Conflict("This subject is under no legal hold.")
        held.held_at = None if reason is None else held.held_at or timezone.now()
        held.hold_reason = "" if reason is None else clean_note(reason, "A reason")
        held.save(update_fields=["held_at", "hold_reason"])
        # Or an erasure that is done again after a restore would take what the hold had kept.
        kind = "release" if reason is None else "hold"
        transaction.on_commit(lambda: ledger.append(kind, actor.workspace_id, subject=held.id))
        (events.HOLD_LIFTED if reason is None else events.HOLD_PLACED).record(actor, held.id)
    return held


@contextmanager
def _acting_on(actor: Actor, request_id: str) -> Iterator[SubjectRequest]:
    with locked(actor.workspace):
        request = selectors.request(actor, request_id)
        if request.status not in ACTIONABLE:
            raise Conflict(f"This request is {request.status}.", code=request.status)
        yield request


def _search_for_unknown(actor: Actor, request_id: str, keys: set[str]) -> None:
    """A caller may name an item without having asked for the preview."""
    request = selectors.request(actor, request_id)
    if request.status in ACTIONABLE and _unknown(request, keys):
        _search_now(request)


def _unknown(request: SubjectRequest, keys: set[str]) -> set[str]:
    identifiers = (each.id for each in search.identifiers_of(request.subject))
    items = request.items.filter(group__in=keys).values_list("group", flat=True)
    return keys.difference(identifiers, items, request.excluded)


def _search_now(request: SubjectRequest) -> None:
    progress.take_turn(request)
    search.refresh(request)


def _outdate_search(request: SubjectRequest) -> None:
    """Taking the turn stops a search that is under way."""
    progress.take_turn(request)
    request.searched_at = None
    progress.note(request, searched_at=None)


@transaction.atomic
def _looked_at(actor: Actor, request: SubjectRequest) -> SubjectRequest:
    events.REQUEST_PREVIEWED.record(actor, request.id, subject=request.subject_id)
    return request


def _corrected(text: str) -> str:
    if not text.strip():
        raise Invalid("A correction cannot be blank. Redact or erase instead.")
    return clean_text(text, "A correction", limit=limits.RECORD_CHARACTERS)
