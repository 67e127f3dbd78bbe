"""Logs are out of erasure's reach, so they must never quote memory. Exceptions often do."""

import logging
import sqlite3
import traceback
from collections.abc import Iterator
from typing import Any

import psycopg


class Formatter(logging.Formatter):
    """Shows an exception's type and frames, and its message only if that holds no data."""

    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage()
        # Celery puts the exception in its own message too.
        for error in _chain(record.exc_info[1] if record.exc_info else None):
            message = message.replace(repr(error), type(error).__name__)
        plain = vars(record) | {"msg": message, "args": None, "exc_text": None}
        return super().format(logging.makeLogRecord(plain))

    def formatException(self, ei: Any) -> str:
        return "\nThat led to this:\n".join(
            "Traceback (most recent call last):\n"
            f"{''.join(traceback.format_tb(ei[2] if error is ei[1] else error.__traceback__))}"
            f"{type(error).__module__}.{type(error).__qualname__}: {_safe_message(error)}"
            for error in reversed(list(_chain(ei[1])))
        )


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def _safe_message(error: BaseException) -> str:
    """An operator needs to know that the disk is full, or the database locked or away."""
    match error:
        case OSError() if error.strerror:
            return error.strerror
        case sqlite3.Error():
            return str(getattr(error, "sqlite_errorname", ""))
        case psycopg.OperationalError():
            return str(error).partition("\n")[0]
        case psycopg.Error():
            return f"SQLSTATE {error.sqlstate}"
    return "(its message is left out, as it may quote memory)"
