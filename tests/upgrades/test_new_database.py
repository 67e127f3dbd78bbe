"""A first start makes the tables directly. It must give what the migrations give, one by one."""

import re
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing

import psycopg
import pytest

from tests.support.installation import ON_SERVICES

_SQLITE = "SELECT tbl_name, sql FROM sqlite_master WHERE sql IS NOT NULL"
_POSTGRESQL = """
    SELECT table_name::text, concat_ws(' ', column_name, udt_name, character_maximum_length,
        numeric_precision, numeric_scale, is_nullable, is_identity, collation_name,
        column_default, generation_expression)
    FROM information_schema.columns WHERE table_schema = 'public'
    UNION ALL SELECT tablename, indexdef FROM pg_indexes WHERE schemaname = 'public'
    UNION ALL SELECT conrelid::regclass::text, pg_get_constraintdef(oid) FROM pg_constraint
    WHERE connamespace = 'public'::regnamespace
    UNION ALL SELECT tgrelid::regclass::text, pg_get_triggerdef(oid) || pg_get_functiondef(tgfoid)
    FROM pg_trigger WHERE NOT tgisinternal"""
_ROWS = """
    SELECT app, name FROM django_migrations
    UNION ALL SELECT app_label || '.' || model, codename || ' ' || name FROM auth_permission
    JOIN django_content_type ON django_content_type.id = content_type_id"""

KILLED_AT_THE_LAST_STEP = """
import os
from django.db.models.signals import post_migrate
from mnemogate.cli import main
post_migrate.connect(lambda **_: os._exit(9), weak=False)
main()
"""


def contents(installation):
    """Less the order of columns and the names of indexes, which tell of a table's past."""
    if ON_SERVICES:
        database = psycopg.connect(installation.environment["DATABASE_URL"])
    else:
        database = sqlite3.connect(installation.data / "mnemogate.sqlite3")
    with closing(database):
        found = Counter(database.execute(_ROWS))
        schema = database.execute(_POSTGRESQL if ON_SERVICES else _SQLITE).fetchall()
        for table, sql in schema:
            if sql.startswith('CREATE TABLE "'):
                columns = sql.partition("(")[2].removesuffix(")")
                found.update((table, each) for each in re.split(', (?="|CONSTRAINT)', columns))
            else:
                found[table, re.sub(r"INDEX \S+", "INDEX", sql)] += 1
        for table in {table for table, _ in schema} - {"sqlite_sequence"}:
            found[table, database.execute(f'SELECT count(*) FROM "{table}"').fetchone()] += 1
    return found


def test_it_has_the_same_columns_indexes_constraints_triggers_and_rows(blank, migrated):
    blank.run("migrate", "--skip-checks").check_returncode()
    by_migrations, direct = contents(blank), contents(migrated)
    assert any("audit_event_no_" in str(each) for each in direct)
    assert (by_migrations - direct, direct - by_migrations) == ({}, {})


@pytest.mark.one_database
def test_a_first_start_that_is_killed_leaves_nothing_half_made(blank, migrated):
    command = [sys.executable, "-c", KILLED_AT_THE_LAST_STEP, "workspace", "list"]
    assert subprocess.run(command, env=blank.environment).returncode == 9
    blank.create_tables()
    assert contents(blank) == contents(migrated)
