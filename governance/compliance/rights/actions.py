"""What a compliance member does with a subject's request."""

import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date, timedelta
from enum import StrEnum

from django.db import transaction
from django.utils import timezone

from audit import ledger
from audit.models import Event
from governance.compliance import events
from governance.compliance.models import ACTIONABLE, RequestStatus, RequestType, SubjectRequest
from governance.compliance.people.search import subject_meant
from governance.compliance.people.selectors import require_officer
from governance.compliance.rights import (
    deadlines,
    export_lifecycle,
    progress,
    rectification,
    restriction,
    selectors,
    traces,
)
from governance.compliance.rights.identifiers import Identifiers
from memory import limits
from memory.clean_input import clean_name, clean_note, clean_text
from memory.documents.snapshots import in_batches
from memory.errors import Conflict, Invalid, NotFound, Unavailable
from memory.jobs.models import Job
from memory.jobs.queue import enqueue
from memory.jobs.runner import wait_for
from memory.workspaces.actions import subjects
from memory.workspaces.actions.subjects import ensure_subject
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import Identifier

SEARCH_JOB = "compliance.search"
SEARCH_PATIENCE_SECONDS = 25
_UNSEEN_FOR = timedelta(seconds=10)
#: Once begun, a restore would carry these out, so they can no longer be refused.
_IN_THE_LEDGER = (RequestType.ERASURE, RequestType.RESTRICTION)


class Choice(StrEnum):
    INCLUDE = "include"
    EXCLUDE = "exclude"
    #: As if nothing had been chosen.
    DEFAULT = "default"


def register(
    actor: Actor,
    kind: RequestType,
    subject: str,
    received_on: date | None = None,
    *,
    reference: str = "",
    identifiers: Iterable[str] = (),
    may_be_new: bool = True,
    is_new: bool = False,
) -> SubjectRequest:
    """Someone whom no agent has tagged may still be mentioned, so an unknown id can be taken."""
    require_officer(actor)
    today = timezone.localdate()
    received_on = received_on or today
    # Where the officer is, it may be tomorrow already.
    if not date(1996, 1, 1) <= received_on <= today + timedelta(days=1):
        raise Invalid("A request cannot have been received on that date. Is it in the future?")
    meant = subject_meant(actor, subject, may_be_new=may_be_new, is_new=is_new)
    erased_on = None if meant else traces.erased_on(actor.workspace, subject)
    with locked(actor.workspace):
        about = ensure_subject(actor, meant.external_id if meant else subject.strip(), identifiers)
        request = SubjectRequest(
            workspace=actor.workspace,
            subject=about,
            type=kind,
            received_on=received_on,
            due_on=deadlines.due_date(received_on, actor.workspace.policy.holidays),
            detail=f"Someone who went by this was erased on {erased_on:%d %B %Y}."
            if erased_on
            else "",
        )
        request.reference = _checked_reference(request, reference) or _next_reference(actor, today)
        request.save(force_insert=True)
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
            raise Conflict("It is partly done. Run it again to finish it.")
        progress.move(actor, request, RequestStatus.REFUSED, clean_note(reason, "A reason"))
    return request


def add_identifiers(actor: Actor, request_id: str, identifiers: Iterable[str]) -> None:
    with _acting_on(actor, request_id) as request:
        ensure_subject(actor, request.subject.external_id, identifiers)
        _outdate_search(request)


def withhold(actor: Actor, request_id: str, words: Iterable[str]) -> None:
    """Set the words that an export masks. One that is made already is made anew."""
    with locked(actor.workspace):
        request = selectors.request(actor, request_id)
        if not request.can_withhold:
            raise Conflict("Words can be withheld only from an export that is open or on offer.")
        request.withheld = [
            clean_text(each.strip(), "What is withheld", limit=limits.IDENTIFIER_CHARACTERS)
            for each in words
        ]
        request.save(update_fields=["withheld"])
        events.WORDS_WITHHELD.record(actor, request.id, count=len(request.withheld))
        if request.has_download:
            export_lifecycle.make_anew(actor, request)


def preview(actor: Actor, request_id: str, *, search_again: bool = True) -> SubjectRequest:
    """Have a job bring its items up to date, and wait for it. Looking is an event too."""
    request = selectors.request(actor, request_id)
    if request.status in ACTIONABLE:
        request = _searched(actor, request_id, search_again and not _is_unseen(request))
    return _looked_at(actor, request)


def preview_if_ready(actor: Actor, request_id: str, *, search_again: bool) -> SubjectRequest:
    """The same without waiting. Until the job has searched, ``searched_at`` is None."""
    request = _start_search(actor, request_id, search_again)
    return _looked_at(actor, request) if request.searched_at else request


def search_for_unknown(actor: Actor, request_id: str, keys: Collection[str]) -> None:
    """A caller may name an item that the last search did not find. Not for use in a transaction."""
    request = selectors.request(actor, request_id)
    if request.status in ACTIONABLE and _unknown(request, set(keys)):
        _searched(actor, request_id, search_again=True)


def choose(
    actor: Actor,
    request_id: str,
    choices: Mapping[str, Choice],
    corrections: Mapping[str, str] | None = None,
) -> SubjectRequest:
    """Keep choices of items and identifiers, by their ids. A blank correction takes one back."""
    with _acting_on(actor, request_id) as request:
        if unknown := _unknown(request, set(choices)):
            raise Invalid(f"{min(unknown)[:60]!r} is no item or identifier of this request.")
        _keep_corrections(actor, request, corrections or {})
        excluded = {key for key, choice in choices.items() if choice is Choice.EXCLUDE}
        excluded |= set(request.excluded) - choices.keys()
        accepted = {key: seen for key, seen in request.accepted.items() if key not in choices}
        accepted |= _accept(actor, request, [k for k, c in choices.items() if c is Choice.INCLUDE])
        if (sorted(excluded), accepted) != (request.excluded, request.accepted):
            request.excluded, request.accepted = sorted(excluded), accepted
            request.save(update_fields=["excluded", "accepted"])
            _outdate_search(request)
            events.REQUEST_CHOSEN.record(
                actor, request.id, excluded=len(excluded), accepted=len(accepted)
            )
    return request


def execute(
    actor: Actor,
    request_id: str,
    *,
    choices: Mapping[str, Choice] | None = None,
    corrections: Mapping[str, str] | None = None,
) -> SubjectRequest:
    """Start the work. It searches again, so what has arrived since the preview is not missed."""
    if any(not text.strip() for text in (corrections or {}).values()):
        raise Invalid("A correction cannot be blank. Redact or erase instead.")
    with locked(actor.workspace):
        request = choose(actor, request_id, choices or {}, corrections)
        if request.type == RequestType.RECTIFICATION and not (
            request.corrections or request.subject.erased_at
        ):
            raise Invalid("A rectification needs corrections.")
        request.officer = actor.id
        request.save(update_fields=["officer"])
        if request.type == RequestType.ERASURE and request.subject.held_at:
            reasons = request.subject.holds.filter(lifted_at=None).values_list("reason", flat=True)
            why = f"A legal hold stops this erasure: {' / '.join(reasons)}"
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


@contextmanager
def _acting_on(actor: Actor, request_id: str) -> Iterator[SubjectRequest]:
    with locked(actor.workspace):
        request = selectors.request(actor, request_id)
        if request.status not in ACTIONABLE:
            raise Conflict(f"This request is {request.status}.", code=request.status)
        yield request


def _checked_reference(request: SubjectRequest, reference: str) -> str:
    reference = reference.strip() and clean_name(reference, "A case reference")
    if Identifiers(request).finder()(reference):
        raise Invalid("A case reference outlives an erasure, so it must not name the person.")
    return reference


def _next_reference(actor: Actor, today: date) -> str:
    this_year = actor.workspace.subject_requests.filter(created_at__year=today.year)
    return f"DSR-{today.year}-{this_year.count() + 1:04}"


def _unknown(request: SubjectRequest, keys: set[str]) -> set[str]:
    keys = keys.difference(
        request.excluded, request.accepted, Identifiers(request).known if keys else ()
    )
    for some in in_batches(list(keys)):
        keys -= set(request.items.filter(group__in=some).values_list("group", flat=True))
    return keys


def _accept(actor: Actor, request: SubjectRequest, keys: list[str]) -> dict[str, list[str]]:
    """An item is accepted with what it was seen to match, so that nothing later widens its cut."""
    accepted: dict[str, list[str]] = {key: request.accepted.get(key, []) for key in keys}
    for some in in_batches(keys):
        for group, seen in request.items.filter(group__in=some).values_list("group", "identifiers"):
            accepted[group] = sorted({*accepted[group], *seen})
    # Their records are about to go, so what was found there is kept beside their other identifiers.
    offered = [
        Identifier(key, text=text, reporter=by) for key, text, by in request.offers if key in keys
    ]
    subjects.add_identifiers(actor, request.subject, offered)
    return accepted


def _keep_corrections(actor: Actor, request: SubjectRequest, typed: Mapping[str, str]) -> None:
    if typed and request.type != RequestType.RECTIFICATION:
        raise Invalid("Only a rectification has corrections.")
    for key, text in typed.items():
        request.corrections.pop(key, None)
        if text.strip():
            rectification.correctable(actor, request, key)
            request.corrections[key] = clean_text(
                text, "A correction", limit=limits.RECORD_CHARACTERS
            )
    request.save(update_fields=["corrections"])


def _start_search(actor: Actor, request_id: str, search_again: bool) -> SubjectRequest:
    with _acting_on(actor, request_id) as request:
        if search_again and request.searched_at:
            _outdate_search(request)
        if not (request.searched_at or Job.objects.filter(name=SEARCH_JOB, arguments=[request.id])):
            enqueue(SEARCH_JOB, request.id, workspace=actor.workspace_id)
    return request


def _searched(actor: Actor, request_id: str, search_again: bool) -> SubjectRequest:
    until = time.monotonic() + SEARCH_PATIENCE_SECONDS
    request = _start_search(actor, request_id, search_again)
    while not request.searched_at:
        if time.monotonic() > until:
            raise Unavailable("The search is still under way. Ask again in a moment.", 2)
        wait_for(SEARCH_JOB, request_id, until=until)
        request = _start_search(actor, request_id, search_again=False)
    return request


def _is_unseen(request: SubjectRequest) -> bool:
    """A caller who was told to ask again gets this result, or a long search would never be seen."""
    at = request.searched_at
    looks = Event.objects.filter(target=request.id, name=events.REQUEST_PREVIEWED.name)
    return bool(at and timezone.now() - at < _UNSEEN_FOR and not looks.filter(at__gte=at).exists())


def _outdate_search(request: SubjectRequest) -> None:
    """Taking the turn stops a search that is under way."""
    progress.take_turn(request)
    request.searched_at = None
    progress.note(request, searched_at=None)


@transaction.atomic
def _looked_at(actor: Actor, request: SubjectRequest) -> SubjectRequest:
    events.REQUEST_PREVIEWED.record(actor, request.id, subject=request.subject_id)
    return request
