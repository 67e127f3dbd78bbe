"""Who gets a trial's candidate, and how a trial stops. Only the gate starts one."""

from collections.abc import Sequence
from datetime import datetime

from django.utils import timezone

from audit.digests import keyed_digest
from memory.documents import events
from memory.documents.models import Arm, Document, Ending, Trial
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock


def running_on(documents: Sequence[Document], now: datetime) -> list[Trial]:
    """With no trial on any of them, this makes no query."""
    ids = [document.trial for document in documents if document.trial]
    if not ids:
        return []
    return list(Trial.objects.filter(id__in=ids, ended_at=None, ends_at__gt=now))


def running(document: Document) -> Trial | None:
    return next(iter(running_on([document], timezone.now())), None)


def arm_of(trial: Trial, unit: str) -> Arm:
    """Always the same for one subject. Without the key, nobody can choose an id for its arm."""
    percentile = int(keyed_digest(trial.key, unit), 16) % 100
    return Arm.CANDIDATE if percentile < trial.plan.share else Arm.CONTROL


@needs_lock
def end(actor: Actor, document: Document, why: Ending) -> None:
    """Stop serving its candidate, if it has one."""
    trial = document.trials.filter(ended_at=None).first()
    if trial is None:
        return
    now = timezone.now()
    trial.ended_at = min(now, trial.ends_at)
    # A window that had already closed was not cut short, whatever comes after it.
    is_over = now >= trial.ends_at and why != Ending.GUARD
    trial.ending = Ending.WINDOW if is_over else why
    trial.save(update_fields=["ended_at", "ending"])
    document.trial = ""
    document.save(update_fields=["trial"])
    events.TRIAL_ENDED.record(
        actor, document.id, document=document.id, experiment=trial.id, why=trial.ending
    )


@needs_lock
def save_changed(actor: Actor, document: Document, *fields: str) -> None:
    """Save a change after which a trial's arms are no longer what was approved, so that it ends."""
    end(actor, document, Ending.DOCUMENT)
    document.save_changed(*fields)
