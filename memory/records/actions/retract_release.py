"""Releasing, retracting and undoing. A record's words never change, only whether it is served."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from django.db.models import QuerySet
from django.utils import timezone

from audit.ids import new_id
from memory.clean_input import clean_note
from memory.errors import Conflict, Forbidden
from memory.records import events, scopes, selectors
from memory.records.models import Derivation, Record, RecordStatus
from memory.records.succession import Matter, Succession, competes, rank
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked, stop_writers, writing
from memory.workspaces.models import Agent


def release(actor: Actor, record_id: str, reason: str = "") -> Record:
    """Let a quarantined record be served, unless its fact has a later value."""
    if not (actor.member and actor.reviews_everything):
        raise Forbidden("Only a reviewer of the whole workspace may release a record.")
    with _changing(actor, record_id) as record:
        if record.status != RecordStatus.QUARANTINED:
            raise Conflict(f"This record is {record.status}, not quarantined.")
        if record.contained:
            raise Conflict(
                "An incident holds this record. Leave it out of the incident, or lift that.",
                code="contained",
            )
        record.decided_by, record.reason = actor.id, clean_note(reason, "A reason", required=False)
        live = _other_values(record).filter(status=RecordStatus.LIVE) if competes(record) else ()
        current = max(filter(competes, live), key=rank, default=None)
        if current and rank(current) > rank(record):
            _set_status(record, RecordStatus.SUPERSEDED)
        else:
            if current:
                current.scope = record.scope
                _set_status(current, RecordStatus.SUPERSEDED)
            _set_status(record, RecordStatus.LIVE)
        events.RELEASED.record(actor, record.id)
    return record


def retract(actor: Actor, record_id: str, reason: str = "") -> Record:
    """Stop serving a record. It stays in the history."""
    with _changing(actor, record_id) as record:
        _retract(actor, record, reason)
    return record


def undo(actor: Actor, record_id: str, reason: str = "") -> Record:
    """Retract a fact's live value, and give it the value that was true before."""
    with _changing(actor, record_id) as record:
        if record.status != RecordStatus.LIVE or not record.fingerprint:
            raise Conflict("Only the live value of a fact can be undone.")
        previous = Succession.of(record).before(record)
        if previous is None or previous.has_expired:
            raise Conflict("This fact has no earlier value to go back to. Retract it instead.")
        if actor.agent:
            _refuse_side_door(actor.agent, previous)
        _retract(actor, record, reason)
        return _restored(actor, previous, record)


def with_derived(
    actor: Actor,
    action: Callable[[Actor, str, str], Record],
    record_id: str,
    reason: str = "",
    sparing: Collection[str] = (),
) -> tuple[Record, list[Record]]:
    """Retract or undo a record, and retract what derives from it too. Gives both."""
    with locked(actor.workspace):
        # Or something could be derived from it between the search and the retraction.
        stop_writers(actor.workspace_id)
        derived = [
            each
            for each in selectors.still_derived(actor, record_id)
            if each.id not in sparing and not (actor.agent and each.restricted)
        ]
        result = action(actor, record_id, reason)
        with scopes.changing({each.scope_id for each in derived}) as held:
            for each in derived:
                each.scope = held[each.scope_id]
                _retract(actor, each, reason)
    return result, derived


@contextmanager
def _changing(actor: Actor, record_id: str) -> Iterator[Record]:
    scope_id = selectors.own_record(actor, record_id).scope_id
    with writing(actor.workspace_id), scopes.changing([scope_id]) as held:
        record = selectors.own_record(actor, record_id)
        record.scope = held[scope_id]
        yield record


def _retract(actor: Actor, record: Record, reason: str) -> None:
    if not (actor.agent or actor.reviews_everything or actor.is_compliance):
        raise Forbidden("Only its agent, a reviewer or a compliance member may retract a record.")
    if actor.agent and record.restricted:
        raise Conflict("This record is restricted, so it is kept as it is.", code="restricted")
    if record.status == RecordStatus.RETRACTED:
        raise Conflict("This record has already been retracted.")
    record.decided_by, record.reason = actor.id, clean_note(reason, "A reason", required=False)
    _set_status(record, RecordStatus.RETRACTED)
    events.RETRACTED.record(actor, record.id)


def _refuse_side_door(agent: Agent, previous: Record) -> None:
    """An agent may not bring back what would be quarantined if it wrote it."""
    if previous.scope.subject_id is None and not agent.single_user:
        raise Forbidden("Every user's runs see this fact, so only a person may undo it.")
    alike = _other_values(previous).filter(fingerprint=previous.fingerprint)
    if any(each.was_struck_out for each in alike.only("status", "decided_by", "scope")):
        raise Forbidden("A person retracted the earlier value, so only a person may restore it.")


def _restored(actor: Actor, previous: Record, undone: Record) -> Record:
    """A copy, so that each record is live for one stretch of time and as-of reads stay simple."""
    copy = Record.objects.get(id=previous.id)
    copy.id, copy.author, copy.is_restored, copy.repeats = new_id("rec"), actor.id, True, 0
    copy.status, copy.live_until, copy.run = RecordStatus.LIVE, None, ""
    copy.created_at = copy.live_from = timezone.now()
    copy.number = copy.changed = undone.scope.tick()
    copy.save(force_insert=True)
    Derivation.objects.create(record=copy, origin=previous)
    events.RESTORED.record(actor, copy.id, earlier=previous.id)
    return copy


def _other_values(record: Record) -> QuerySet[Record]:
    return Record.objects.filter(Matter.of(record).values).exclude(id=record.id)


def _set_status(record: Record, status: RecordStatus) -> None:
    if status == RecordStatus.LIVE:
        record.live_from = timezone.now()
    elif record.status == RecordStatus.LIVE:
        record.live_until = timezone.now()
    record.status, record.changed = status, record.scope.tick()
    record.save(
        update_fields=["status", "changed", "live_from", "live_until", "decided_by", "reason"]
    )
