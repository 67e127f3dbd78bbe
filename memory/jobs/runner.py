"""Running one job, in such a way that a worker's death only delays it."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import timedelta

from django.db import DatabaseError, connection
from django.db.models import F
from django.utils import timezone

from memory.jobs.models import Job
from memory.jobs.registry import JOB_TYPES

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=15)
ATTEMPTS = 5
LONGEST_PAUSE_SECONDS = 300
#: Long jobs get only some of a worker's threads, so that checks and erasures always have one.
LONG_JOBS_AT_ONCE = 2
TURN_AWAY_FOR = timedelta(seconds=2)

_room_for_long_jobs = threading.Semaphore(LONG_JOBS_AT_ONCE)


class _NoRoom(Exception):
    pass


def run(job_id: str) -> None:
    job = _claim(job_id)
    if job is None:
        return
    try:
        job_type = JOB_TYPES[job.name]
        handler = job_type.run
        if job.attempts > ATTEMPTS and job_type.give_up:
            handler = job_type.give_up
        is_long = job_type.is_long and job_type.is_long(*job.arguments)
        with _room_for_a_long_job() if is_long else nullcontext(), _renewing_lease(job_id):
            handler(*job.arguments)
    except _NoRoom:
        _put_back(job, TURN_AWAY_FOR, attempts=job.attempts - 1)
    except Exception:
        logger.exception("%s failed on attempt %d.", job, job.attempts)
        pause = timedelta(seconds=min(2**job.attempts, LONGEST_PAUSE_SECONDS))
        _put_back(job, pause, attempts=job.attempts)
    else:
        job.delete()


def drain() -> None:
    """Run what is waiting, and whatever that adds, in this thread."""
    while job := Job.objects.filter(held_until__lte=timezone.now()).order_by("held_until").first():
        run(job.id)


def _claim(job_id: str) -> Job | None:
    now = timezone.now()
    claimed = Job.objects.filter(id=job_id, held_until__lte=now).update(
        held_until=now + LEASE, attempts=F("attempts") + 1
    )
    return Job.objects.filter(id=job_id).first() if claimed else None


def _put_back(job: Job, pause: timedelta, *, attempts: int) -> None:
    later = timezone.now() + pause
    Job.objects.filter(id=job.id).update(held_until=later, due_at=later, attempts=attempts)


@contextmanager
def _room_for_a_long_job() -> Iterator[None]:
    if not _room_for_long_jobs.acquire(blocking=False):
        raise _NoRoom
    try:
        yield
    finally:
        _room_for_long_jobs.release()


@contextmanager
def _renewing_lease(job_id: str) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASE.total_seconds() / 3):
            # A lapsed lease costs a second run, which every job tolerates.
            with suppress(DatabaseError):
                Job.objects.filter(id=job_id).update(held_until=timezone.now() + LEASE)
            connection.close()

    threading.Thread(target=renew, name="lease", daemon=True).start()
    try:
        yield
    finally:
        done.set()
