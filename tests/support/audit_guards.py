"""Ways past the triggers that guard audit events, for tests alone."""

from contextlib import contextmanager

import pytest
from django.db import connection
from django.db.backends.base.operations import BaseDatabaseOperations

from audit import triggers


@contextmanager
def unguarded():
    """What the owner of the database can always do."""
    triggers.remove(connection)
    try:
        yield
    finally:
        triggers.install(connection)


@pytest.fixture(scope="session", autouse=True)
def _flush_past_the_triggers():
    """Django empties every table after a test that commits. Outside tests, that is refused."""
    flush = BaseDatabaseOperations.execute_sql_flush

    def execute_sql_flush(self, statements):
        with unguarded():
            flush(self, statements)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BaseDatabaseOperations, "execute_sql_flush", execute_sql_flush)
        yield
