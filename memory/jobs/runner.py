"""Running one job, in such a way that a worker's death only delays it."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import F
from django.utils import timezone

from memory.jobs import fairness
from memory.jobs.models import Job
from memory.jobs.registry import JOB_TYPES, AskedToWait, NotYet

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=15)
ATTEMPTS = 5
LONGEST_PAUSE_SECONDS = 300
TURN_AWAY_FOR = timedelta(seconds=2)

_long_jobs = fairness.RoomForLongJobs()


def take_turn(job_id: str) -> None:
    """Run this job, and then one from another lane, which may be far back in the broker's queue."""
    job = run(job_id)
    if job and (other := fairness.next_besides(job.lane)):
        run(other)


def run(job_id: str) -> Job | None:
    """Gives the job, unless it is done or someone else has it."""
    job = _claim(job_id)
    if job is None:
        return None
    try:
        job_type = JOB_TYPES[job.name]
        handler = job_type.run
        if job.attempts > ATTEMPTS and job_type.give_up:
            handler = job_type.give_up
        is_long = job_type.is_long and job_type.is_long(*job.arguments)
        with (
            _long_jobs.place(job.lane) if is_long else nullcontext(),
            fairness.alone(job.name) if job_type.one_at_a_time else nullcontext(),
            _renewing_lease(job_id),
        ):
            handler(*job.arguments)
    except fairness.NoRoom:
        _put_back(job, TURN_AWAY_FOR, attempts=job.attempts - 1)
    except AskedToWait as wait:
        logger.warning("%s was put off. %s", job, wait)
        attempts = 0 if wait.has_progressed else job.attempts
        _put_back(job, timedelta(seconds=wait.seconds), attempts=attempts)
    except Exception as error:
        if isinstance(error, NotYet):
            logger.warning("%s was put off. %s", job, error)
        else:
            logger.exception("%s failed on attempt %d.", job, job.attempts)
        pause = timedelta(seconds=min(2**job.attempts, LONGEST_PAUSE_SECONDS))
        _put_back(job, pause, attempts=job.attempts)
    else:
        job.delete()
    return job


def drain() -> None:
    """Run what is waiting, and whatever that adds, in this thread."""
    while job := Job.objects.filter(held_until__lte=timezone.now()).order_by("held_until").first():
        run(job.id)


def wait_for(name: str, *ids: str, until: float, lend_a_hand: bool = False) -> None:
    """For a caller who needs a job's result. Where no worker can be told, this thread does it.

    With ``lend_a_hand`` it does so whenever no worker has, as none may be running.
    """
    waiting = Job.objects.filter(name=name, arguments=list(ids)).values_list("id", flat=True)
    while (job_id := waiting.first()) and time.monotonic() < until:
        if (settings.BROKER_REACHES_WORKER and not lend_a_hand) or not run(job_id):
            time.sleep(0.05)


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
