"""Bringing the database up to date before a command uses it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from memory.errors import Conflict
from mnemogate.operations import after_restore, data_lock, new_database

if TYPE_CHECKING:
    from mnemogate.postgresql.connections import Connection

_TAKE_THE_LOCK = f"SELECT pg_try_advisory_xact_lock({0x6D6E656D6F})"


def ensure_current(*, upgrade: bool = True) -> None:
    """SQLite and an empty PostgreSQL are migrated. Upgrading PostgreSQL is the operator's call."""
    ensure_restored()
    with alone():
        executor = MigrationExecutor(connection)
        if executor.loader.applied_migrations and not upgrade:
            return
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if settings.DATABASE_URL and executor.loader.applied_migrations:
            raise Conflict("The database is from an older release. Run `mnemogate migrate`.")
        if new_database.can_create(executor):
            new_database.create(executor)
        else:
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def ensure_restored() -> None:
    """Keep restores out while this process lives, and finish one that was cut short."""
    data_lock.share()
    after_restore.discard_leftovers()
    if after_restore.is_pending():
        with alone():
            if after_restore.is_pending():
                after_restore.finish()


@contextmanager
def alone() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_FOLDER / "migrate.lock"):
            yield
        return
    # A lock of the session would stay with it, and PgBouncer hands sessions round. So it is that of
    # a transaction, on a connection apart. Those who wait for it hold none of the pooler's.
    with _own_connection() as own:
        while True:
            with connection.wrap_database_errors, own.transaction():
                if own.execute(_TAKE_THE_LOCK).fetchone() == (True,):
                    own.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
                    yield
                    return
            time.sleep(0.1)


def connect_directly() -> None:
    """PostgreSQL's pool would retry for ten seconds, and then not say what was wrong."""
    if connection.vendor == "postgresql":
        with _own_connection() as own, connection.wrap_database_errors:
            own.execute("SELECT 1")


def _own_connection() -> "Connection":
    import psycopg  # slow to load, and SQLite's commands do without it

    from mnemogate.postgresql.connections import outside_the_pool

    with connection.wrap_database_errors:
        try:
            return outside_the_pool()
        except psycopg.ProgrammingError as error:
            raise psycopg.OperationalError(f"DATABASE_URL has a fault: {error}") from None
