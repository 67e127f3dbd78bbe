"""The whole database, to show that something was not stored."""

from contextlib import contextmanager

from django.db import connection


def contents():
    """Every table's rows, third-party tables included."""
    found = {}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            found[table] = cursor.fetchall()
    return found


def holding(text):
    """The names of the tables in which this text stands."""

    def shown(value):
        return repr(bytes(value)) if isinstance(value, memoryview) else str(value)

    return {
        table
        for table, rows in contents().items()
        if any(text in shown(value) for row in rows for value in row)
    }


@contextmanager
def nothing_stored():
    def counts():
        return {table: len(rows) for table, rows in contents().items()}

    before = counts()
    yield
    assert counts() == before
