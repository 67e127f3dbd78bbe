"""Waiting at a start for PostgreSQL and Redis, which may simply be slower to come up."""

import logging
import re
import ssl
import time
from collections.abc import Callable
from typing import TypeVar

import psycopg
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection
from psycopg.conninfo import make_conninfo
from psycopg.pq import PGconn, Ping

from memory.web.outages import causes, is_outage
from mnemogate.postgresql import connections
from mnemogate.postgresql.base import DatabaseWrapper
from mnemogate.runtime import probes

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

PAUSE_SECONDS = 0.5
SAY_EVERY_SECONDS = 30
#: A server that is up but full, and what PgBouncer says while PostgreSQL is down behind it.
_WILL_PASS = re.compile(
    "too many|connection slots|no more connections|try again later|_timeout|timeout expired"
    "|server conn crashed|connect failed|shutting down|starting up|closed the connection"
)
_MISTAKEN = re.compile("certificate|does not support SSL|no password supplied|invalid .* value")


class _Waiting:
    def __init__(self, what: str) -> None:
        self._what, self._say_at = what, 0.0

    def pause(self, error: Exception) -> None:
        if time.monotonic() >= self._say_at:
            self._say_at = time.monotonic() + SAY_EVERY_SECONDS
            logger.warning("Waiting for %s: %s", self._what, " ".join(str(error).split()))
        time.sleep(PAUSE_SECONDS)


def for_the_database(work: Callable[[], Result]) -> Result:
    """Do this as soon as PostgreSQL can be used. What waiting will not mend is raised."""
    waiting, was_refused = _Waiting("the database"), False
    while True:
        try:
            return work()
        except OperationalError as error:
            if not (settings.DATABASE_URL and is_outage(error)):
                raise
            connection.close()
            # Twice, since it may have come up between the failure and the question.
            if not _is_refusal(error):
                was_refused = False
                waiting.pause(error)
            elif was_refused:
                raise
            else:
                was_refused = True


def _is_refusal(error: Exception) -> bool:
    """A failure to connect has no code. But if the server takes connections, it turned us down."""
    if _MISTAKEN.search(str(error)):
        return True
    if _WILL_PASS.search(str(error)):
        return False
    try:
        address = make_conninfo(**connections.parameters())
    except psycopg.ProgrammingError:
        return True
    return PGconn.ping(address.encode()) in (Ping.OK, Ping.NO_ATTEMPT)


def stop_waiting_for_silence() -> None:
    """Once it has started, a server or a worker bounds each wait for the database."""
    DatabaseWrapper.is_impatient = True


def for_the_broker() -> None:
    waiting = _Waiting("Redis")
    while fault := probes.broker_fault():
        from redis import AuthenticationError, ResponseError

        mistakes = (AuthenticationError, ResponseError, ssl.SSLCertVerificationError)
        if any(isinstance(each, mistakes) for each in causes(fault)):
            raise ImproperlyConfigured(f"Redis cannot be used: {fault} Check REDIS_URL.")
        waiting.pause(fault)
