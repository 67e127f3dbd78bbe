"""Taking turns, so that one agent's backlog does not hold up the others.

The broker is first come, first served. So after the job that a message names, a worker runs one
from another lane, going round the lanes. That job's own message later finds nothing to do.
"""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone

from memory.jobs.models import Job

#: In each worker, for each outside service.
LONG_JOBS_AT_ONCE = 2
#: A job that was turned away is back within this time, if it is still wanted.
PLACE_KEPT_SECONDS = 5
_MOST_QUEUED = 1_000

_last_lane = ""


def next_besides(lane: str) -> str | None:
    """The id of the oldest ready job in the next lane that has one."""
    global _last_lane
    ready = Job.objects.filter(held_until__lte=timezone.now()).exclude(lane=lane)
    ordered = ready.order_by("lane", "held_until").values_list("lane", "id")
    found = ordered.filter(lane__gt=_last_lane).first() or ordered.first()
    if found is None:
        return None
    _last_lane, job_id = found
    return job_id


class NoRoom(Exception):
    pass


class RoomForLongJobs:
    """A lane may have every place, until another has been turned away."""

    def __init__(self) -> None:
        self._inside: list[str] = []
        self._kept_for, self._kept_until = "", 0.0
        self._turned_away: dict[str, Job] = {}
        self._lock = threading.Lock()

    @contextmanager
    def place(self, lane: str) -> Iterator[None]:
        with self._lock:
            self._admit(lane)
        try:
            yield
        finally:
            with self._lock:
                self._inside.remove(lane)

    def queue(self, job: Job) -> None:
        """Note one that was turned away, so that it need not sit out its pause if a place frees."""
        with self._lock:
            if len(self._turned_away) < _MOST_QUEUED:
                self._turned_away[job.id] = job

    def next_in_queue(self) -> Job | None:
        with self._lock:
            waiting = self._turned_away.values()
            kept = (job for job in waiting if job.lane == self._kept_for)
            job = next(kept, None) if time.monotonic() < self._kept_until else None
            if job := job or next(iter(waiting), None):
                del self._turned_away[job.id]
            return job

    def _admit(self, lane: str) -> None:
        now, has_one = time.monotonic(), lane in self._inside
        if len(self._inside) >= LONG_JOBS_AT_ONCE:
            if not has_one and (now >= self._kept_until or lane == self._kept_for):
                self._kept_for, self._kept_until = lane, now + PLACE_KEPT_SECONDS
            raise NoRoom
        if lane == self._kept_for:
            self._kept_until = 0.0
        elif now < self._kept_until and len(self._inside) == LONG_JOBS_AT_ONCE - 1:
            raise NoRoom
        self._inside.append(lane)


_running: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


@contextmanager
def alone(name: str) -> Iterator[None]:
    """In this process. A second one is turned away, and so holds no thread while it waits."""
    if not _running[name].acquire(blocking=False):
        raise NoRoom
    try:
        yield
    finally:
        _running[name].release()
