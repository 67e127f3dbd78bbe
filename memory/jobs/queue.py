"""Putting work on the queue, and sending again what the broker lost."""

import logging
from datetime import timedelta
from functools import partial

from celery import current_app
from django.conf import settings
from django.db import transaction
from django.utils import timezone
from kombu.exceptions import OperationalError

from memory.jobs.models import Job
from memory.jobs.registry import JOB_TYPES

logger = logging.getLogger(__name__)

RESEND_AFTER = timedelta(seconds=15)
SWEEP_SIZE = 500


def enqueue(name: str, *ids: str, workspace: str) -> None:
    """Store the work in the caller's transaction, and tell a worker once that commits."""
    if name not in JOB_TYPES:
        raise LookupError(f"No job is named {name}.")
    now = timezone.now()
    job = Job.objects.create(
        workspace=workspace,
        name=name,
        arguments=ids,
        held_until=now,
        due_at=now + RESEND_AFTER if settings.BROKER_REACHES_WORKER else now,
    )
    if settings.BROKER_REACHES_WORKER:
        transaction.on_commit(partial(_send, job.id), robust=True)


def sweep() -> None:
    now = timezone.now()
    due = Job.objects.filter(due_at__lte=now, held_until__lte=now).order_by("due_at")
    ids = list(due.values_list("id", flat=True)[:SWEEP_SIZE])
    if ids:
        Job.objects.filter(id__in=ids).update(due_at=now + RESEND_AFTER)
    for job_id in ids:
        _send(job_id)


def resend_all() -> None:
    """For when the broker is known to be empty, as the in-memory one is at a start."""
    Job.objects.update(due_at=timezone.now())


def waiting(workspace: str) -> int:
    return Job.objects.filter(workspace=workspace).count()


def _send(job_id: str) -> None:
    try:
        current_app.send_task("mnemogate.job", [job_id], retry=False, ignore_result=True)
    except OperationalError:
        logger.warning("The broker is unreachable; the sweeper will send %s again.", job_id)
