from typing import Any

import psycopg
from django.db.backends.postgresql import base
from psycopg_pool import ConnectionPool


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """Pass over the pool's dead connections.

        The pool's own check sleeps 1, 2, 4... seconds after each. A restart kills them all,
        so requests would time out long after the server was back.
        """
        for _ in range(self.pool.max_size if self.pool else 0):
            connection = super().get_new_connection(conn_params)
            try:
                ConnectionPool.check_connection(connection)
            except psycopg.Error:
                self.pool.putconn(connection)
            else:
                return connection
        return super().get_new_connection(conn_params)
