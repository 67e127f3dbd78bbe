"""Celery's worker and beat, in a process of their own or in threads of the web process."""

import threading
from typing import Any

from celery.beat import Scheduler, Service
from django.conf import settings

from memory import embedder
from memory.jobs import queue
from mnemogate.celery import app, schedule_routines

THREADS = 4


def run_worker(threads: int = THREADS) -> None:
    """Work until a signal says to stop."""
    _start_beat()
    worker: Any = app.Worker(**_options(threads), quiet=True, redirect_stdouts=False)
    worker.start()


def start_embedded_worker() -> None:
    settings.BROKER_REACHES_WORKER = True
    _start_beat()
    worker: Any = app.WorkController(**_options(THREADS))
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    queue.resend_all()


def _options(threads: int) -> dict[str, Any]:
    # Threads share one embedder, and the database tells workers all that gossip would.
    return {
        "pool": "threads",
        "concurrency": threads,
        "without_gossip": True,
        "without_heartbeat": True,
        "without_mingle": True,
    }


def _start_beat() -> None:
    """Every worker has its own, so there is no single one to lose. Routines tolerate that."""
    embedder.current(wait=False)
    schedule_routines()
    beat: Any = Service(app, scheduler_cls=Scheduler)
    threading.Thread(target=beat.start, name="beat", daemon=True).start()
