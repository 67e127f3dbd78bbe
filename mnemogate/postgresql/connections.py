"""Connections that give up on a server which has gone silent."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

import psycopg
from django.conf import settings
from psycopg.abc import PQGen
from psycopg.conninfo import conninfo_to_dict

#: libpq's own defaults wait two minutes for a connection, and two hours for a peer that is gone.
TIMEOUTS = {
    "connect_timeout": 10,
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}


class Silent(psycopg.OperationalError):
    pass


class Connection(psycopg.Connection[Any]):
    """Keepalives show only that the nearest proxy lives, so this bounds the wait for an answer."""

    #: With 0 there is no bound.
    patience: float = 0

    def wait(self, gen: PQGen[Any], *args: Any, **kwargs: Any) -> Any:
        try:
            return super().wait(
                _bounded(gen, self.patience) if self.patience else gen, *args, **kwargs
            )
        except Silent:
            self.pgconn.finish()
            raise

    @contextmanager
    def waiting(self, seconds: float) -> Iterator[None]:
        usual, self.patience = self.patience, seconds
        try:
            yield
        finally:
            self.patience = usual


def _bounded(steps: PQGen[Any], seconds: float) -> PQGen[Any]:
    """psycopg resumes an operation ten times a second, whether its socket is ready or not."""
    try:
        wanted, heard = next(steps), monotonic()
        while True:
            if ready := (yield wanted):
                heard = monotonic()
            elif monotonic() - heard > seconds:
                raise Silent(f"The database did not answer within {seconds:g} s.")
            wanted = steps.send(ready)
    except StopIteration as done:
        return done.value


def parameters() -> dict[str, Any]:
    return TIMEOUTS | conninfo_to_dict(settings.DATABASE_URL)


def outside_the_pool() -> Connection:
    """With no prepared statements, which PgBouncer would leave on another client's session."""
    own = Connection.connect(**parameters(), autocommit=True, prepare_threshold=None)
    own.patience = settings.DATABASE_SECONDS
    return own


def is_shared(connection: psycopg.Connection[Any]) -> bool:
    """Whether a pooler, such as PgBouncer, is in between. It tells clients a pid of its own."""
    return connection.execute("SELECT pg_backend_pid()").fetchone() != (
        connection.info.backend_pid,
    )
