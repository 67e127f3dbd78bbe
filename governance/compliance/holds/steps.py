"""Placing and lifting one hold. Lower layers read only the subject's ``held_at``."""

from django.db.models import Min
from django.utils import timezone

from governance.compliance import events
from governance.compliance.models import Hold
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock


@needs_lock
def place(actor: Actor, hold: Hold) -> None:
    hold.placed_by = actor.id
    hold.save(force_insert=True)
    _mark_subject(hold)
    events.HOLD_PLACED.record(actor, hold.subject_id, hold=hold.id)


@needs_lock
def lift(actor: Actor, hold: Hold) -> None:
    hold.lifted_at = timezone.now()
    hold.save(update_fields=["lifted_at"])
    _mark_subject(hold)
    events.HOLD_LIFTED.record(actor, hold.subject_id, hold=hold.id)


def _mark_subject(hold: Hold) -> None:
    standing = hold.subject.holds.filter(lifted_at=None)
    hold.subject.held_at = standing.aggregate(first=Min("placed_at"))["first"]
    hold.subject.save(update_fields=["held_at"])
