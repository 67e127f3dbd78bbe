from typing import Any, ClassVar

import psycopg
from django.conf import settings
from django.db.backends.postgresql import base
from psycopg_pool import ConnectionPool

from mnemogate.postgresql import connections

_CHECK_SECONDS = 10


class DatabaseWrapper(base.DatabaseWrapper):
    #: The processes that serve and work turn this on. A command, as a migration, waits on.
    is_impatient: ClassVar[bool] = False

    def __init__(self, settings_dict: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        super().__init__(settings_dict, *args, **kwargs)
        if pool := settings_dict["OPTIONS"].get("pool"):
            pool.setdefault("connection_class", connections.Connection)

    def get_connection_params(self) -> dict[str, Any]:
        return connections.TIMEOUTS | super().get_connection_params()

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """Pass over the pool's dead connections.

        The pool's own check sleeps 1, 2, 4... seconds after each. A restart kills them all,
        so requests would time out long after the server was back.
        """
        if not self.pool:
            return super().get_new_connection(conn_params)
        patience = settings.DATABASE_SECONDS if self.is_impatient else 0
        for _ in range(self.pool.max_size):
            connection = super().get_new_connection(conn_params)
            connection.patience = patience
            try:
                with connection.waiting(min(patience, _CHECK_SECONDS)):
                    ConnectionPool.check_connection(connection)
            except connections.Silent:
                # The others went the same way, and each would cost some caller as long.
                self.pool.putconn(connection)
                self.pool.drain()
                raise
            except psycopg.Error:
                self.pool.putconn(connection)
            else:
                return connection
        raise psycopg.OperationalError("Every new connection was lost at once.")

    def chunked_cursor(self) -> Any:
        """Between transactions a pooler changes the session, and a cursor stays behind."""
        if self.get_autocommit():
            with self.wrap_database_errors:
                if connections.is_shared(self.connection):
                    return self.cursor()
        return super().chunked_cursor()
