import errno
import sqlite3

import psycopg
import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from psycopg_pool import PoolTimeout

from tests.support.installation import DATABASE_URL
from tests.support.world import refusal


def from_sqlite(*statements):
    try:
        database = sqlite3.connect(":memory:")
        for statement in statements:
            database.execute(statement)
    except sqlite3.Error as error:
        return error


FULL = from_sqlite("PRAGMA max_page_count=1", "CREATE TABLE t (c)")
OUTAGES = [
    FULL,
    OSError(errno.ENOSPC, "No space left on device"),
    psycopg.errors.AdminShutdown(),
    psycopg.errors.DiskFull(),
    psycopg.OperationalError("connection failed"),
    PoolTimeout(),
]
BUGS = [from_sqlite("SELECT nothing"), psycopg.errors.ProgramLimitExceeded(), ValueError()]


def failing_with(error):
    def fail(*_):
        with connection.wrap_database_errors:
            raise error

    return connection.execute_wrapper(fail)


@pytest.mark.parametrize("error", OUTAGES + BUGS, ids=lambda error: type(error).__name__)
def test_an_outage_is_503_and_a_bug_is_still_500(world, error):
    agent, browser = world.agent, world.reviewer.browser
    agent.api.raise_request_exception = browser.raise_request_exception = False
    with failing_with(error):
        answers = agent.get("/status"), browser.get(world.url("queue"))
    expected = (503, "5") if error in OUTAGES else (500, None)
    assert refusal(answers[0], expected[0])
    assert [(each.status_code, each.get("Retry-After")) for each in answers] == [expected] * 2
    assert all("default-src 'self'" in each["Content-Security-Policy"] for each in answers)


def test_readiness_needs_the_database_and_its_migrations(db, client):
    def ready():
        answer = client.get("/readyz", headers={"Host": "10.1.2.3"})
        return answer.status_code, answer.json()["database"], answer.json()["migrations"]

    assert ready() == (200, "ok", "ok")
    with failing_with(connection.Database.OperationalError()):
        assert ready() == (503, "unreachable", "unknown")
    MigrationRecorder(connection).record_unapplied("jobs", "0001_initial")
    assert ready() == (503, "ok", "pending")


def test_one_request_passes_over_a_pool_of_dead_connections(services, transactional_db, client):
    connection.close()
    pooled = [connection.pool.getconn() for _ in range(6)]
    backends = [each.info.backend_pid for each in pooled]
    for each in pooled:
        connection.pool.putconn(each)
    with psycopg.connect(DATABASE_URL) as other:
        for backend in backends:
            other.execute("SELECT pg_terminate_backend(%s, 5000)", [backend])
    assert client.get("/healthz").status_code == 200
