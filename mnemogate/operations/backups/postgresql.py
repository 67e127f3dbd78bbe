"""Copying PostgreSQL's tables out and back in with COPY, so that no pg_dump is needed."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from zipfile import ZipFile

from django.apps import apps
from django.db import connection, transaction
from django.db.backends.utils import CursorWrapper
from django.db.migrations.executor import MigrationExecutor

from audit.snapshot import read_snapshot
from memory import limits
from mnemogate.operations import new_database
from mnemogate.operations.backups.container import Manifest

_OTHERS = """SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()
    AND application_name = %s AND pid <> pg_backend_pid()"""
_COLUMNS = """SELECT attname FROM pg_attribute
    WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = ''"""


def dump(backup: ZipFile) -> dict[str, Any]:
    """Every table as it was at one moment, while writers go on."""
    columns, sequences = {}, {}
    with connection.cursor() as cursor:
        tables = _our_tables(cursor)
    with read_snapshot(), connection.cursor() as cursor:
        # Before the snapshot is taken, so that no purge can rewrite a table under it.
        cursor.execute(f"LOCK TABLE {_listed(tables)} IN ACCESS SHARE MODE")
        for table in tables:
            cursor.execute(_COLUMNS, [_listed([table])])
            columns[table] = [name for (name,) in cursor.fetchall()]
            with (
                backup.open(f"tables/{table}", "w", force_zip64=True) as member,
                cursor.copy(f"{_copy(table, columns[table])} TO STDOUT") as rows,
            ):
                for chunk in rows:
                    member.write(chunk)
            if "id" in columns[table]:
                query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))"
                cursor.execute(query, [_listed([table])])
                if last := cursor.fetchone()[0]:
                    sequences[table] = last
    return {"columns": columns, "sequences": sequences}


def is_in_use() -> bool:
    """Whether a process on any machine is connected. Ours must not have opened its pool yet."""
    # Slow to load, and SQLite's commands do without it.
    from mnemogate.postgresql.connections import is_shared, outside_the_pool

    name = connection.settings_dict["OPTIONS"]["application_name"]
    with connection.wrap_database_errors, outside_the_pool() as own:
        if is_shared(own):
            return _is_at_work(own, name)
        # The connections of a process that has just ended take a moment to go.
        for _ in range(20):
            if own.execute(_OTHERS, [name]).fetchone() == (0,):
                return False
            time.sleep(0.1)
    return True


def _is_at_work(own: Any, name: str) -> bool:
    """A pooler keeps sessions after their clients have gone, so only activity tells.

    A worker looks for jobs each second. The transaction keeps it off the session that we are on.
    """
    with own.transaction():
        time.sleep(3)
        lately = f"{_OTHERS} AND (state <> 'idle' OR state_change > now())"
        return bool(own.execute(lately, [name]).fetchone()[0])


@contextmanager
def prepared(backup: ZipFile, manifest: Manifest) -> Iterator[Callable[[], None]]:
    """Gives the one step that replaces the database."""
    yield partial(_replace, backup, manifest)


def _replace(backup: ZipFile, manifest: Manifest) -> None:
    """In one transaction: the schema that the backup had, by our own migrations, then its rows."""
    with transaction.atomic(), connection.cursor() as cursor:
        if tables := _our_tables(cursor):
            cursor.execute(f"DROP TABLE {_listed(tables)} CASCADE")
        executor = MigrationExecutor(connection)
        graph = executor.loader.graph
        in_order = dict.fromkeys(
            key for leaf in graph.leaf_nodes() for key in graph.forwards_plan(leaf)
        )
        plan = [(graph.nodes[key], False) for key in in_order if key in manifest.migrations]
        if len(plan) == len(in_order) and new_database.can_create(executor):
            new_database.create(executor)
        else:
            executor.migrate([], plan=plan)
        # A migration that alters a foreign key leaves it checked at once.
        cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for table, columns in manifest.columns.items():
            cursor.execute(f"DELETE FROM {_listed([table])}")
            with (
                backup.open(f"tables/{table}") as member,
                connection.wrap_database_errors,
                cursor.copy(f"{_copy(table, columns)} FROM STDIN") as rows,
            ):
                while chunk := member.read(limits.MIB):
                    rows.write(chunk)
        for table, last in manifest.sequences.items():
            query = "SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)"
            cursor.execute(query, [_listed([table]), last])
    with connection.cursor() as cursor:
        cursor.execute(f"ANALYZE {_listed(list(manifest.columns))}")


def _our_tables(cursor: CursorWrapper) -> list[str]:
    """By prefix, since the schema may be an older release's."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    known = connection.introspection.django_table_names()
    tables = connection.introspection.table_names(cursor)
    return [table for table in tables if table in known or table.startswith(prefixes)]


def _copy(table: str, columns: list[str]) -> str:
    return f"COPY {_listed([table])} ({_listed(columns)})"


def _listed(names: list[str]) -> str:
    return ", ".join('"{}"'.format(name.replace('"', '""')) for name in names)
