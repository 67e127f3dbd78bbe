"""Rewriting the database's files. Until then, a deleted row can still be read from the disk."""

import time
from datetime import timedelta

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.backends.utils import CursorWrapper
from django.utils import timezone

from audit.registry import DECLARATIONS, Holds
from governance.compliance.models import Purge
from governance.verifiers import caches
from memory.jobs.queue import enqueue
from memory.records import index

JOB = "compliance.purge"
_PATIENCE_SECONDS = 30


class StillInUse(Exception):
    """An old reader keeps the deleted rows alive. The job is tried again."""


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
    _wait_until(cursor, "PRAGMA wal_checkpoint(TRUNCATE)", [], expected=0)


def _purge_postgresql(cursor: CursorWrapper) -> None:
    cursor.execute("SELECT pg_current_xact_id()::xid::text")
    # VACUUM FULL copies any deleted row that an older transaction could still see.
    older = """
        SELECT count(*) FROM pg_stat_activity
        WHERE pid <> pg_backend_pid() AND backend_type = 'client backend'
          AND (age(backend_xid) > age(%(now)s::xid)
               OR datname = current_database() AND age(backend_xmin) > age(%(now)s::xid))
    """
    _wait_until(cursor, older, {"now": cursor.fetchone()[0]}, expected=0)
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
    cursor.execute("SELECT pg_current_xact_id()::xid::text")
    _wait_until(cursor, older, {"now": cursor.fetchone()[0]}, expected=0)
    cursor.execute("VACUUM FULL pg_statistic")


def _wait_until(
    cursor: CursorWrapper, query: str, parameters: list[str] | dict[str, str], *, expected: int
) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        cursor.execute(query, parameters or None)
        if cursor.fetchone()[0] == expected:
            return
        if time.monotonic() > deadline:
            raise StillInUse
        time.sleep(0.1)
