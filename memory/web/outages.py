"""Telling trouble that will pass, such as a lost database or a full disk, from a bug."""

import errno
import sqlite3
from collections.abc import Iterator

import psycopg

_SQLITE = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
}
#: Connection lost, a standby that takes no writes, rolled back, out of resources, shut down, I/O.
_POSTGRESQL = ("08", "25006", "40", "53", "57", "58")


def is_outage(error: BaseException | None) -> bool:
    return any(map(_will_pass, causes(error)))


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error, and then those that led to it."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def _will_pass(error: BaseException) -> bool:
    match error:
        case OSError():
            return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        case sqlite3.Error():
            # The low byte of an extended code is its primary code.
            return getattr(error, "sqlite_errorcode", 0) & 0xFF in _SQLITE
        case psycopg.Error() if error.sqlstate:
            return error.sqlstate.startswith(_POSTGRESQL)
    return isinstance(error, psycopg.OperationalError)
