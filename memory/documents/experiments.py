"""Who gets a trial's candidate, and how a trial stops. Only the gate starts one."""

from collections.abc import Sequence
from datetime import datetime

from django.utils import timezone

from audit.digests import keyed_digest
from memory.documents import events
from memory.documents.models import Arm, Document, Ending, Experiment
from memory.workspaces.actors import Actor


def running_on(documents: Sequence[Document], now: datetime) -> list[Experiment]:
    """With no trial on any of them, this makes no query."""
    ids = [document.experiment for document in documents if document.experiment]
    if not ids:
        return []
    return list(Experiment.objects.filter(id__in=ids, ended_at=None, ends_at__gt=now))


def arm_of(experiment: Experiment, unit: str) -> Arm:
    """Always the same for one subject. Without the key, nobody can choose an id for its arm."""
    percentile = int(keyed_digest(experiment.key, unit), 16) % 100
    return Arm.CANDIDATE if percentile < experiment.plan.share else Arm.CONTROL


def end(actor: Actor, document: Document, why: Ending) -> None:
    """Stop serving its candidate, if it has one. The caller holds the workspace's lock."""
    experiment = document.experiments.filter(ended_at=None).first()
    if experiment is None:
        return
    now = timezone.now()
    experiment.ended_at = min(now, experiment.ends_at)
    # A window that had already closed was not cut short, whatever comes after it.
    is_over = now >= experiment.ends_at and why != Ending.GUARD
    experiment.ending = Ending.WINDOW if is_over else why
    experiment.save(update_fields=["ended_at", "ending"])
    document.experiment = ""
    document.save(update_fields=["experiment"])
    events.TRIAL_ENDED.record(
        actor, document.id, document=document.id, experiment=experiment.id, why=experiment.ending
    )


def save_changed(actor: Actor, document: Document, *fields: str) -> None:
    """Save any change to a document. Its arms are no longer what was approved, so a trial ends."""
    end(actor, document, Ending.DOCUMENT)
    document.save_changed(*fields)
