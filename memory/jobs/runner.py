"""Running one job, in such a way that a worker's death only delays it."""

import logging
import random
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import Error, connection
from django.db.models import F
from django.utils import timezone

from memory import embedder
from memory.jobs import fairness
from memory.jobs.models import Job
from memory.jobs.registry import (
    JOB_TYPES,
    ROUTINES,
    AskedToWait,
    NotYet,
    Service,
    ServiceDown,
    service_of,
)
from memory.web.outages import is_outage

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=15)
ATTEMPTS = 5
#: A process that is killed under a job looks the same as one that the job kills. Only the second
#: happens this often in a row, over more than an hour.
UNFINISHED_STARTS = 20
#: After so many tries, an outside service that is still down counts against the job.
OUTAGES = 100
LONGEST_PAUSE_SECONDS = 300
LONGEST_PAUSE_IN_AN_OUTAGE = 30
TURN_AWAY_FOR = timedelta(seconds=2)

_rooms = {service: fairness.RoomForLongJobs() for service in Service}
#: Threads are made on demand, and the rooms limit how many each service can hold.
_aside = ThreadPoolExecutor(len(Service) * fairness.LONG_JOBS_AT_ONCE + 4, "outside")


def take_turn(job_id: str) -> None:
    """Run this job, and then one from another lane, which may be far back in the broker's queue."""
    job = run(job_id, aside=True)
    if job and (other := fairness.next_besides(job.lane)):
        run(other, aside=True)


def run(job_id: str, *, aside: bool = False) -> Job | None:
    """Gives the job, unless it is done or someone else has it.

    With ``aside``, one that calls an outside service is only started, in a thread of its own.
    """
    job = _claim(job_id)
    if job is None:
        return None
    with _noting_failure(job), ExitStack() as held:
        job_type = JOB_TYPES[job.name]
        service = service_of(job_type, *job.arguments)
        try:
            if job_type.one_at_a_time:
                held.enter_context(fairness.alone(job.name))
            if service:
                held.enter_context(_rooms[service].place(job.lane))
        except fairness.NoRoom:
            _turn_away(job)
            if service and aside:
                _rooms[service].queue(job)
        else:
            if service and aside:
                _set_aside(partial(_carry_out_and_pass_on, job, service, held.pop_all()))
            else:
                _carry_out(job, service)
    return job


def run_routine(name: str) -> None:
    """One that calls an outside service misses its turns while its last is still waiting."""
    routine = ROUTINES[name]

    def patiently(held: ExitStack) -> None:
        with held, embedder.patiently():
            routine.run()

    if service_of(routine):
        with suppress(fairness.NoRoom), ExitStack() as held:
            held.enter_context(fairness.alone(name))
            _set_aside(partial(patiently, held.pop_all()))
    else:
        routine.run()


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
    ready = Job.objects.filter(id=job_id, held_until__lte=now)
    job = ready.first()
    if job is None:
        return None
    as_read = ready.filter(held_until=job.held_until)
    if not as_read.update(held_until=now + _lease_of(job), unfinished=F("unfinished") + 1):
        return None
    if job.unfinished:
        logger.warning("%s was cut short, and starts again (%d in a row).", job, job.unfinished)
    return job


def _lease_of(job: Job) -> timedelta:
    """If the process dies, this is the pause. It varies, to part a job from one that kills."""
    return max(LEASE, _pause(job.unfinished + 1, LONGEST_PAUSE_SECONDS) * random.uniform(0.8, 1))


def _pause(failures: int, longest: float) -> timedelta:
    return timedelta(seconds=min(2 ** min(failures, 20), longest))


def _carry_out(job: Job, service: Service | None) -> None:
    job_type = JOB_TYPES[job.name]
    handler = job_type.run
    if job_type.give_up and (job.attempts >= ATTEMPTS or job.unfinished >= UNFINISHED_STARTS):
        logger.error("%s keeps failing, and is given up.", job)
        handler = job_type.give_up
    with _renewing_lease(job), embedder.patiently() if service else nullcontext():
        handler(*job.arguments)
    Job.objects.filter(id=job.id).delete()


def _carry_out_and_pass_on(job: Job, service: Service, place: ExitStack) -> None:
    with place, _noting_failure(job):
        _carry_out(job, service)
    while waiting := _rooms[service].next_in_queue():
        # Unless someone has taken it since, in which case it is held until another time.
        row = Job.objects.filter(id=waiting.id, held_until=waiting.held_until)
        if row.update(held_until=timezone.now()) and run(waiting.id, aside=True):
            break


def _set_aside(work: Callable[[], None]) -> None:
    def in_its_thread() -> None:
        try:
            work()
        except Exception:
            logger.exception("Work that calls an outside service failed.")
        finally:
            connection.close()

    _aside.submit(in_its_thread)


@contextmanager
def _noting_failure(job: Job) -> Iterator[None]:
    """Put the job back. Only a failure of its own brings it nearer to being given up."""
    try:
        yield
    except fairness.NoRoom:
        _turn_away(job)
    except AskedToWait as wait:
        logger.warning("%s was put off. %s", job, wait)
        attempts = 0 if wait.has_progressed else job.attempts + 1
        _put_back(job, timedelta(seconds=wait.seconds), attempts=attempts)
    except ServiceDown as outage:
        logger.warning("%s waits for a service that is down. %s", job, outage)
        pause = _pause(job.outages + 1, outage.longest_pause)
        attempts = job.attempts + (job.outages >= OUTAGES)
        _put_back(job, pause, outages=job.outages + 1, attempts=attempts)
    except Exception as error:
        if is_outage(error):
            logger.warning("%s met an outage, and will resume.", job, exc_info=True)
            pause = _pause(job.outages + 1, LONGEST_PAUSE_IN_AN_OUTAGE)
            _put_back(job, pause, outages=job.outages + 1)
            return
        if isinstance(error, NotYet):
            logger.warning("%s was put off. %s", job, error)
        else:
            logger.exception("%s failed on attempt %d.", job, job.attempts + 1)
        _put_back(job, _pause(job.attempts + 1, LONGEST_PAUSE_SECONDS), attempts=job.attempts + 1)


def _turn_away(job: Job) -> None:
    _put_back(job, TURN_AWAY_FOR, unfinished=job.unfinished)


def _put_back(job: Job, pause: timedelta, **counts: int) -> None:
    if connection.errors_occurred and not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()
    job.held_until = later = timezone.now() + pause
    row = Job.objects.filter(id=job.id)
    row.update(held_until=later, due_at=later, **{"unfinished": 0} | counts)


@contextmanager
def _renewing_lease(job: Job) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASE.total_seconds() / 3):
            # A lapsed lease costs a second run, which every job tolerates.
            with suppress(Error):
                running = Job.objects.filter(id=job.id, unfinished__gt=0)
                running.update(held_until=timezone.now() + _lease_of(job))
            connection.close()

    threading.Thread(target=renew, name="lease", daemon=True).start()
    try:
        yield
    finally:
        done.set()
