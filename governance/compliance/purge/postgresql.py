import threading
from contextlib import closing, suppress
from typing import Any
from uuid import uuid4

from django.apps import apps
from django.db import Error, OperationalError, connection
from django.db.backends.utils import CursorWrapper
from django.db.models import Field, Model

from audit.registry import DECLARATIONS, Holds
from governance.compliance.models import Purge
from governance.compliance.purge.open_readers import StillInUse, comes_true

_CANCELLED = "57014"
_CANCEL_IF_QUEUEING = """SELECT pg_cancel_backend(pid)
    FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE NOT granted AND waitstart < now() - interval '3 s' AND query LIKE %s"""
# With track_activities off, nobody can tell.
_MAY_BE_RUNNING = """SELECT FROM pg_stat_activity
    WHERE state = 'active' AND query LIKE %s OR state = 'disabled'"""
# Autovacuum, which takes the lock that is left out, makes way by itself.
_LOCKERS = """SELECT DISTINCT virtualtransaction, pid FROM pg_locks
    WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database())
      AND relation = ANY(%s::regclass[]) AND mode <> 'ShareUpdateExclusiveLock'"""
_OLD_READERS = """SELECT pid FROM pg_stat_activity WHERE age(backend_xid) > age(%(now)s::xid)
    OR datname = current_database() AND age(backend_xmin) > age(%(now)s::xid)
       AND pid <> pg_backend_pid()"""


def rewrite(cursor: CursorWrapper) -> None:
    personal = {model: fields for model in apps.get_models() if (fields := _personal_in(model))}
    _outwait_old_readers(cursor)
    _outwait_lockers(cursor, [*map(_table_of, personal)])
    for model, fields in personal.items():
        _execute_watched(cursor, f"VACUUM (FULL, ANALYZE) {_table_of(model)}")
        if not model._default_manager.exists():
            _execute_watched(cursor, _dropping_sample_values(model, fields))
    _outwait_old_readers(cursor)
    _execute_watched(cursor, "VACUUM FULL pg_statistic")


def _personal_in(model: type[Model]) -> list["Field[Any, Any]"]:
    declared = DECLARATIONS[model].fields
    return [f for f in model._meta.concrete_fields if declared[f.name] is not Holds.NOTHING]


def _table_of(model: type[Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


def _dropping_sample_values(model: type[Model], fields: list["Field[Any, Any]"]) -> str:
    """ANALYZE leaves those of an emptied table. Setting a column's type drops them."""
    quote = connection.ops.quote_name
    retyped = (f"ALTER {quote(str(f.column))} TYPE {f.db_type(connection)}" for f in fields)
    return f"ALTER TABLE {_table_of(model)} {', '.join(retyped)}"


def _outwait_old_readers(cursor: CursorWrapper) -> None:
    """VACUUM FULL copies every deleted row that anything could still see.

    pg_stat_activity does not show all of those: replication slots and prepared transactions, for
    example. But a rewrite leaves the horizon that it used in relfrozenxid, so a small one asks.
    """
    (now,) = cursor.execute("SELECT pg_current_xact_id()::xid::text").fetchone()

    def horizon_has_passed() -> bool:
        cursor.execute(f"VACUUM (FULL, SKIP_LOCKED) {_table_of(Purge)}")
        cursor.execute(
            "SELECT age(relfrozenxid) <= age(%s::xid) FROM pg_class WHERE oid = %s::regclass",
            [now, _table_of(Purge)],
        )
        return bool(cursor.fetchone()[0])

    if not comes_true(horizon_has_passed):
        pids = {pid for (pid,) in cursor.execute(_OLD_READERS, {"now": now})}
        raise _held_up_by(pids or {pid for _, pid in _lockers(cursor, [_table_of(Purge)])})


def _outwait_lockers(cursor: CursorWrapper, tables: list[str]) -> None:
    """Or each attempt would rewrite some tables, only to stop at one that a session sits on."""
    earlier = _lockers(cursor, tables)
    if not comes_true(lambda: earlier.isdisjoint(_lockers(cursor, tables))):
        raise _held_up_by({pid for _, pid in earlier & _lockers(cursor, tables)})


def _lockers(cursor: CursorWrapper, tables: list[str]) -> set[tuple[str, int | None]]:
    return set(cursor.execute(_LOCKERS, [tables]))


def _held_up_by(pids: set[int | None]) -> StillInUse:
    listed = ", ".join(map(str, sorted(filter(None, pids))))
    return StillInUse(f"Look in pg_stat_activity for the pid {listed}." if listed else "")


def _execute_watched(cursor: CursorWrapper, statement: str) -> None:
    """Run a statement that locks a table and may take long, while a second connection looks on.

    While it waits for the lock, every request for that table waits behind it. VACUUM cannot have
    a transaction, and behind PgBouncer a lock_timeout for the session would land on someone
    else's. So the watcher cancels it.

    A large table makes a long silence, and so does a lost connection. So silence counts only once
    the watcher has seen that the server is not running the statement.
    """
    tag, done = f"/* purge {uuid4().hex} */", threading.Event()
    own = connection.connection
    usual_patience = own.patience

    def watch() -> None:
        while not done.wait(0.25):
            with suppress(Error), closing(connection), connection.cursor() as other:
                other.execute(_CANCEL_IF_QUEUEING, [f"{tag}%"])
                other.execute(_MAY_BE_RUNNING, [f"{tag}%"])
                own.patience = 0 if other.rowcount else usual_patience

    watcher = threading.Thread(target=watch, name="purge-watch", daemon=True)
    with own.waiting(0):
        watcher.start()
        try:
            cursor.execute(f"{tag} {statement}")
        except OperationalError as error:
            if getattr(error.__cause__, "sqlstate", None) == _CANCELLED:
                raise StillInUse from None
            raise
        finally:
            done.set()
            watcher.join()
