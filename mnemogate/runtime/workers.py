"""Celery's worker and beat, in a process of their own or in threads of the web process."""

import logging
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from celery import signals
from celery.beat import Scheduler, Service
from django.conf import settings
from django.db import OperationalError

from memory import embedder
from memory.jobs import queue
from mnemogate.celery import app, schedule_routines
from mnemogate.runtime import heartbeat, logs, waiting

THREADS = 4


def run_worker(threads: int = THREADS, *, beat: bool = True, pulse: Path | None = None) -> None:
    """Work until a signal says to stop."""
    waiting.for_the_broker()
    _prepare_to_work(pulse)
    if beat:
        _start_beat()
    worker: Any = app.Worker(**_options(threads), quiet=True, redirect_stdouts=False)
    worker.start()
    # Celery logs what it could not recover from, and returns.
    sys.exit(worker.exitcode)


def run_beat(pulse: Path | None = None) -> None:
    signals.after_task_publish.connect(heartbeat.Heartbeat(pulse).touch, weak=False)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    waiting.for_the_broker()
    _beat().start()


def start_embedded_worker() -> None:
    settings.BROKER_REACHES_WORKER = True
    _prepare_to_work()
    _start_beat()
    worker: Any = app.WorkController(**_options(THREADS))
    logging.getLogger("celery.worker").addFilter(_is_no_late_job)
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    # On a full disk, reads must still be served. The sweeper sends these a little later.
    with suppress(OperationalError):
        queue.resend_all()


def _is_no_late_job(record: logging.LogRecord) -> bool:
    """A job that arrives while the process ends is refused by its pool, and waits in the table."""
    error = record.exc_info[1] if record.exc_info else None
    return not (isinstance(error, RuntimeError) and "cannot schedule new futures" in str(error))


def _options(threads: int) -> dict[str, Any]:
    # Threads share one embedder, and the database tells workers all that gossip would.
    return {
        "pool": "threads",
        "concurrency": threads,
        "without_gossip": True,
        "without_heartbeat": True,
        "without_mingle": True,
    }


def _prepare_to_work(pulse: Path | None = None) -> None:
    logs.capture_threads()
    waiting.stop_waiting_for_silence()
    embedder.current(wait=False)
    files = heartbeat.Heartbeat(heartbeat.of_any_worker(), pulse)
    signals.task_postrun.connect(files.touch, weak=False)


def _start_beat() -> None:
    """By default every worker has its own, so there is no single one to lose."""
    threading.Thread(target=_beat().start, name="beat", daemon=True).start()


def _beat() -> Any:
    """Any number may run, since routines tolerate that."""
    schedule_routines()
    return Service(app, scheduler_cls=Scheduler)
