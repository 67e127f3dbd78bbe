"""An installation whose purge only the test itself can hold up."""

import secrets
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg

from tests.faults.servers import PostgreSQL
from tests.support.live import Server


class OnItsOwnPostgreSQL(Server):
    """A purge waits for the transactions of every database, so it cannot share a server.

    Its role owns the database and is no superuser, as on a managed service.
    """

    def __enter__(self):
        super().__enter__()
        address = urlsplit(PostgreSQL(self.folder, self.cleanup).url)
        password = secrets.token_hex(16)
        with psycopg.connect(address.geturl(), autocommit=True) as superuser:
            superuser.execute(f"CREATE ROLE plain LOGIN PASSWORD '{password}'")
            superuser.execute("CREATE DATABASE own OWNER plain")
        address = address._replace(path="/own")
        self.superuser_url = address.geturl()
        plain = address._replace(netloc=f"plain:{password}@127.0.0.1:{address.port}")
        self.environment["DATABASE_URL"] = plain.geturl()
        self.create_tables()
        return self

    @contextmanager
    def open_transaction(self, query, isolation):
        """Of another role, about whose sessions PostgreSQL tells a plain one little."""
        with psycopg.connect(self.superuser_url) as session:
            session.execute(f"SET TRANSACTION ISOLATION LEVEL {isolation}")
            session.execute(query)
            yield session
