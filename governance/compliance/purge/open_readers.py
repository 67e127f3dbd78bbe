"""Giving readers a moment to finish. After that the job is tried again, later and later."""

import time
from collections.abc import Callable

from memory.errors import Conflict
from memory.jobs.registry import NotYet

_PATIENCE_SECONDS = 5


class StillInUse(Conflict, NotYet):
    def __init__(self, by: str = "") -> None:
        super().__init__(
            "The purge must wait for an open transaction, a backup or a replica that still uses "
            f"the deleted rows or their tables. {by}".strip()
        )


def comes_true(condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.25)
    return True
