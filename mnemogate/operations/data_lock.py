"""Every process shares a lock on the data folder. A restore or a change of key takes it alone."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import IO

from django.conf import settings

from memory.errors import Conflict

IN_USE = (
    "The database is in use. Stop the server, the workers and other commands, then try again. "
    "Nothing was changed."
)


def share() -> None:
    """Lasts as long as the process. During a restore, it waits."""
    # Windows has no flock, but refuses to replace a file that is open.
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(_file(), fcntl.LOCK_SH)


@contextmanager
def alone() -> Iterator[None]:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(_file(), fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Conflict(IN_USE) from None
    try:
        yield
    finally:
        share()


@cache
def _file() -> IO[str]:
    return (settings.DATA_FOLDER / "in-use.lock").open("a")
