"""Logs are out of erasure's reach, so they must never quote memory. Exceptions often do."""

import json
import logging
import sqlite3
import threading
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import psycopg
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpRequest

from memory.web.outages import causes

#: Where a request keeps its id, for what Django logs once the middleware has returned.
REQUEST_ID = "mnemogate.request_id"
request_id = ContextVar(REQUEST_ID, default="")


class Formatter(logging.Formatter):
    """Shows an exception's type and frames, and its message only if that holds no data."""

    def format(self, record: logging.LogRecord) -> str:
        message = _message(record)
        if its_id := _request_id(record):
            message += f" (request {its_id})"
        plain = vars(record) | {"msg": message, "args": None, "exc_text": None}
        return super().format(logging.makeLogRecord(plain))

    def formatException(self, ei: Any) -> str:
        return "\nThat led to this:\n".join(
            "Traceback (most recent call last):\n"
            f"{''.join(traceback.format_tb(ei[2] if error is ei[1] else error.__traceback__))}"
            f"{type(error).__module__}.{type(error).__qualname__}: {safe_message(error)}"
            for error in reversed(list(causes(ei[1])))
        )


class JsonFormatter(Formatter):
    """The same, as one object a line."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _message(record),
            **getattr(record, "facts", {}),
        }
        if its_id := _request_id(record):
            line["request_id"] = its_id
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line)


def route_of(request: HttpRequest) -> str:
    """The pattern, since the path itself may be a sign-in link or name a document."""
    return f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"


def capture_threads() -> None:
    """Python would print a dying thread's exception whole."""

    def log(failure: threading.ExceptHookArgs) -> None:
        if failure.exc_type is not SystemExit:
            logging.getLogger("mnemogate.logs").error(
                "A thread failed.", exc_info=failure.exc_value
            )

    threading.excepthook = log


def safe_message(error: BaseException) -> str:
    """An operator needs to know that the disk is full, or the database locked or away."""
    match error:
        case OSError() if error.strerror:
            return error.strerror
        case ImproperlyConfigured():
            return str(error)
        case sqlite3.Error():
            return str(getattr(error, "sqlite_errorname", ""))
        case psycopg.OperationalError():
            return str(error).partition("\n")[0]
        case psycopg.Error():
            return f"SQLSTATE {error.sqlstate}"
    return "(its message is left out, as it may quote memory)"


def _message(record: logging.LogRecord) -> str:
    if request := _request(record):
        # Django's own words quote the path or a header. The logger's name says what was wrong.
        return (
            f"{route_of(request)} was answered with {getattr(record, 'status_code', 'an error')}."
        )
    message = record.getMessage()
    if str(record.name).startswith("_granian"):
        # The rest is an exception, already turned into text.
        return message.partition("\n")[0]
    # Celery puts the exception in its own message too.
    for error in causes(record.exc_info[1] if record.exc_info else None):
        message = message.replace(repr(error), type(error).__name__)
    return message


def _request_id(record: logging.LogRecord) -> str:
    request = _request(record)
    return request.META.get(REQUEST_ID, "") if request else request_id.get()


def _request(record: logging.LogRecord) -> HttpRequest | None:
    request = getattr(record, "request", None)
    return request if isinstance(request, HttpRequest) else None
