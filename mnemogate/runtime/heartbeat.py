"""Files whose age shows whether workers and beat are getting anything done."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings

EVERY_SECONDS = 5


class Heartbeat:
    """A receiver for Celery's signals."""

    def __init__(self, *paths: Path | None) -> None:
        self._paths = [path for path in paths if path]
        self._due = 0.0

    def touch(self, **_: Any) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + EVERY_SECONDS
        for path in self._paths:
            with suppress(OSError):
                path.touch()


def of_any_worker() -> Path:
    return Path(settings.DATA_FOLDER) / "heartbeat"


def seconds_since_work() -> float | None:
    try:
        return time.time() - of_any_worker().stat().st_mtime
    except FileNotFoundError:
        return None
