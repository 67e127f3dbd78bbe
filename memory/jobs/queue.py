"""Putting work on the queue, and sending again what the broker lost."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial

from celery import current_app
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from memory.jobs.models import Job
from memory.jobs.registry import JOB_TYPES

logger = logging.getLogger(__name__)

RESEND_AFTER = timedelta(seconds=15)
SWEEP_SIZE = 500
#: After the broker fails, requests leave it alone for this long rather than each time out on it.
BROKER_REST_SECONDS = 5
#: How long a request, which may be an emergency, waits for the broker to take a message.
BROKER_PATIENCE_SECONDS = 0.5

_broker_rests_until = 0.0
_senders = ThreadPoolExecutor(8, "broker")


def enqueue(name: str, *ids: str, workspace: str, agent: str | None = None) -> None:
    """Store the work in the caller's transaction, and tell a worker once that commits.

    Work that an ``agent`` can cause in bulk names it, so that it takes turns with the others'.
    """
    if name not in JOB_TYPES:
        raise LookupError(f"No job is named {name}.")
    now = timezone.now()
    will_send = settings.BROKER_REACHES_WORKER and time.monotonic() >= _broker_rests_until
    job = Job.objects.create(
        workspace=workspace,
        lane=agent or workspace,
        name=name,
        arguments=ids,
        held_until=now,
        due_at=now + RESEND_AFTER if will_send else now,
    )
    if will_send:
        transaction.on_commit(partial(_send, job.id))


def enqueue_once(name: str, *ids: str, workspace: str) -> None:
    """For a routine that keeps finding the same work until a job has done it."""
    if not Job.objects.filter(workspace=workspace, name=name).exists():
        enqueue(name, *ids, workspace=workspace)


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
    """Never raises: the work is stored, so the request that made it has succeeded."""
    global _broker_rests_until
    if time.monotonic() < _broker_rests_until:
        return
    send = partial(
        current_app.send_task, "mnemogate.job", [job_id], retry=False, ignore_result=True
    )
    try:
        if settings.REDIS_URL:
            _senders.submit(send).result(BROKER_PATIENCE_SECONDS)
        else:
            send()
    except Exception as error:
        _broker_rests_until = time.monotonic() + BROKER_REST_SECONDS
        why = str(error) or "it is slow to answer"
        logger.warning("The broker failed (%s). Jobs wait in the database meanwhile.", why)
