from django.db import transaction

from audit import ledger
from governance.compliance.holds import steps
from governance.compliance.models import Hold, RequestStatus, RequestType
from governance.compliance.people.search import subject_meant
from governance.compliance.people.selectors import require_officer
from memory.clean_input import clean_note
from memory.errors import Conflict
from memory.web.forms import beside
from memory.workspaces.actions.subjects import ensure_subject
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import Subject


def place_hold(actor: Actor, subject: str, reason: str, *, is_new: bool = False) -> Hold:
    """A hold on an id that nobody has would protect nothing, so that takes ``is_new``."""
    require_officer(actor)
    with beside("reason"):
        reason = clean_note(reason, "A reason")
    with beside("subject"):
        meant = subject_meant(actor, subject, may_be_new=False, is_new=is_new)
    with locked(actor.workspace):
        held = _not_being_erased(
            ensure_subject(actor, meant.external_id if meant else subject.strip())
        )
        if meant and held != meant:
            raise Conflict("This person has just been erased.")
        if same := held.holds.filter(lifted_at=None, reason=reason).first():
            return same
        steps.place(actor, hold := Hold(subject=held, reason=reason))
        _note_in_ledger("hold", actor, hold)
    return hold


def lift_hold(actor: Actor, subject: str, hold_id: str = "") -> Hold:
    """Of several holds, the one must be named."""
    require_officer(actor)
    meant = subject_meant(actor, subject, may_be_new=False, is_new=True)
    if meant is None:
        raise Conflict("Nobody has this id, so there is no hold to lift.", code="unknown-subject")
    with locked(actor.workspace):
        found = _not_being_erased(meant).holds.filter(lifted_at=None).order_by("placed_at")
        standing = list(found.filter(id=hold_id) if hold_id else found)
        if not standing:
            raise Conflict("This person is under no such legal hold.")
        if len(standing) > 1:
            ids = [each.id for each in standing]
            raise Conflict(
                f"This person is under {len(ids)} holds. Name the one to lift: {', '.join(ids)}.",
                code="several-holds",
                holds=ids,
            )
        steps.lift(actor, hold := standing[0])
        _note_in_ledger("release", actor, hold, last=hold.subject.held_at is None)
    return hold


def _not_being_erased(subject: Subject) -> Subject:
    if subject.requests.filter(type=RequestType.ERASURE, status=RequestStatus.RUNNING).exists():
        raise Conflict("This person is being erased right now.")
    return subject


def _note_in_ledger(kind: str, actor: Actor, hold: Hold, **more: bool) -> None:
    """Or an erasure that is done again after a restore would take what the hold had kept."""
    transaction.on_commit(
        lambda: ledger.append(
            kind, actor.workspace_id, subject=hold.subject_id, hold=hold.id, **more
        )
    )
