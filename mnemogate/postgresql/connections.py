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

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        #: With 0 there is no bound. Another thread may change it during a wait.
        self.patience: float = settings.DATABASE_SECONDS

    def wait(self, gen: PQGen[Any], *args: Any, **kwargs: Any) -> Any:
        try:
            return super().wait(self._bounded(gen), *args, **kwargs)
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

    def _bounded(self, steps: PQGen[Any]) -> PQGen[Any]:
        """psycopg resumes an operation ten times a second, whether its socket is ready or not."""
        try:
            wanted, since = next(steps), monotonic()
            while True:
                ready = yield wanted
                seconds = self.patience
                if ready or not seconds:
                    since = monotonic()
                elif monotonic() - since > seconds:
                    raise Silent(f"The database did not answer within {seconds:g} s.")
                wanted = steps.send(ready)
        except StopIteration as done:
            return done.value


def parameters() -> dict[str, Any]:
    return TIMEOUTS | conninfo_to_dict(settings.DATABASE_URL)


def outside_the_pool() -> Connection:
    """With no prepared statements, which PgBouncer would leave on another client's session."""
    return Connection.connect(**parameters(), autocommit=True, prepare_threshold=None)


def is_shared(connection: psycopg.Connection[Any]) -> bool:
    """Whether a pooler, such as PgBouncer, is in between. It tells clients a pid of its own."""
    return connection.execute("SELECT pg_backend_pid()").fetchone() != (
        connection.info.backend_pid,
    )
