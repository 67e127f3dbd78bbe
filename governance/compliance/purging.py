"""Rewriting the database's files. Until then, a deleted row can still be read from the disk."""

import time
from collections.abc import Callable
from datetime import timedelta

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.backends.utils import CursorWrapper
from django.utils import timezone

from audit.registry import DECLARATIONS, Holds
from governance.compliance.models import Purge
from governance.verifiers import caches
from memory.errors import Conflict
from memory.jobs.queue import enqueue
from memory.records import index

JOB = "compliance.purge"
_PATIENCE_SECONDS = 30


class StillInUse(Conflict):
    """The job is tried again."""

    def __init__(self) -> None:
        super().__init__(
            "Something older than the erasure can still read the deleted rows: an open "
            "transaction, a backup or a replica. Purge again once it has ended."
        )


def request_purge(workspace_id: str, *, at_once: bool = True) -> None:
    """On PostgreSQL a purge locks tables, so even ``at_once`` it keeps to its schedule."""
    Purge.objects.create(workspace=workspace_id)
    if at_once and (connection.vendor == "sqlite" or is_due()):
        enqueue(JOB, workspace=workspace_id)


def is_due() -> bool:
    recently = timezone.now() - timedelta(hours=settings.PURGE_HOURS)
    return not Purge.objects.filter(done_at__gt=recently).exists()


def purge() -> None:
    waiting = list(Purge.objects.filter(done_at=None).values_list("id", flat=True))
    if not waiting:
        return
    index.forget()
    caches.forget()
    with connection.cursor() as cursor:
        (_purge_sqlite if connection.vendor == "sqlite" else _purge_postgresql)(cursor)
    Purge.objects.filter(id__in=waiting).update(done_at=timezone.now())


def _purge_sqlite(cursor: CursorWrapper) -> None:
    # VACUUM builds a whole copy, which should not be in memory. It holds only what is left.
    cursor.execute("PRAGMA temp_store=FILE")
    try:
        cursor.execute("VACUUM")
    finally:
        cursor.execute("PRAGMA temp_store=MEMORY")
    # With a reader open, this reports that it is busy rather than raising.
    _wait_until(lambda: cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0)


def _purge_postgresql(cursor: CursorWrapper) -> None:
    _outwait_old_readers(cursor)
    quote = connection.ops.quote_name
    for model in apps.get_models():
        fields = DECLARATIONS[model].fields
        personal = [f for f in model._meta.concrete_fields if fields[f.name] is not Holds.NOTHING]
        if not personal:
            continue
        table = quote(model._meta.db_table)
        cursor.execute(f"VACUUM (FULL, ANALYZE) {table}")
        if not model._default_manager.exists():
            # ANALYZE leaves an emptied table's sample values; setting a column's type drops them.
            retyped = (
                f"ALTER {quote(str(f.column))} TYPE {f.db_type(connection)}" for f in personal
            )
            cursor.execute(f"ALTER TABLE {table} {', '.join(retyped)}")
    _outwait_old_readers(cursor)
    cursor.execute("VACUUM FULL pg_statistic")


def _outwait_old_readers(cursor: CursorWrapper) -> None:
    """VACUUM FULL copies every deleted row that anything could still see.

    pg_stat_activity does not show all of those: replication slots and prepared transactions, for
    example. But a rewrite leaves the horizon that it used in relfrozenxid, so a small one asks.
    """
    (now,) = cursor.execute("SELECT pg_current_xact_id()::xid::text").fetchone()
    probe = Purge._meta.db_table

    def horizon_has_passed() -> bool:
        cursor.execute(f"VACUUM (FULL, SKIP_LOCKED) {connection.ops.quote_name(probe)}")
        cursor.execute(
            "SELECT age(relfrozenxid) <= age(%s::xid) FROM pg_class WHERE oid = %s::regclass",
            [now, probe],
        )
        return bool(cursor.fetchone()[0])

    _wait_until(horizon_has_passed)


def _wait_until(is_done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not is_done():
        if time.monotonic() > deadline:
            raise StillInUse
        time.sleep(0.5)
