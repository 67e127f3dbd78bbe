"""Erasure with the real server, the real purge and a real backup."""

import json
import re

import psycopg
import pytest

from tests.compliance.support import act, current, exported, including, preview, register
from tests.faults.network import Proxy
from tests.faults.servers import PROGRAMS
from tests.processes.markers import (
    NAMES,
    STEM,
    SUBJECT,
    Spreader,
    gather_statistics,
    places_with_markers,
)
from tests.processes.purgeable import OnItsOwnPostgreSQL
from tests.records.support import draft, everything_served, start, write, write_all
from tests.support.installation import ON_SERVICES, wait_for
from tests.support.live import Server, missing
from tests.support.world import RULES, ok


@pytest.fixture
def purgeable(tmp_path, migrated):
    if ON_SERVICES and not PROGRAMS:
        missing("TEST_SERVICE_PROGRAMS (see .ci/services)")
    with (OnItsOwnPostgreSQL if ON_SERVICES else Server)(tmp_path, migrated) as own:
        yield own


def finished(officer, request):
    def at_rest():
        now = current(officer, request)
        return None if now["status"] in ("running", "purging") else now

    done = wait_for(at_rest, "the request to finish", every=0.2)
    assert done["status"] == "completed"
    return done


def answer(officer, kind, subject):
    return finished(officer, ok(act(officer, register(officer, kind, subject), "execute")))


def execute_with_the_policy(officer, request):
    """Only an agent has said that the name in it is hers."""
    page = preview(officer, request)
    while not (policy := [each for each in page["items"] if each["undecided"] == "locked"]):
        page = officer.read(page["next"].partition("/api/v1")[2])
    ok(act(officer, request, "execute", choices=including(*policy)))


def execute_beside_other_sessions(server, officer, agent, request):
    """One with an old snapshot and no lock, and then one with a lock and no snapshot."""

    def assert_held_up_by(session):
        assert f"the pid {session.info.backend_pid}." in server.run("purge").stderr
        assert current(officer, request)["status"] == "purging"
        write(agent, "Still served.", subject="other")

    with server.open_transaction("SELECT 1", "REPEATABLE READ") as old:
        execute_with_the_policy(officer, request)
        wait_for(lambda: "held up" in current(officer, request)["detail"], "the purge to wait")
        assert_held_up_by(old)
        assert f"the pid {old.info.backend_pid}." in server.worker.output
        with server.open_transaction(
            "SELECT count(*) FROM records_record", "READ COMMITTED"
        ) as idle:
            old.rollback()
            assert_held_up_by(idle)
    assert server.run("purge").returncode == 0


def test_no_byte_holds_one_of_1000_markers_and_nothing_brings_one_back(purgeable):
    server = purgeable
    server.environment["MNEMOGATE_PURGE_HOURS"] = "0"
    team = server.start().team()
    agent, officer, bystander = team.agent(), team.person("compliance"), team.agent("sales")
    team.document(bystander, "manners", text=RULES)
    notes = write_all(bystander, *(draft(f"Note {n}.", subject="other") for n in range(20)))
    paths = ["/documents/manners", *(f"/records/{each['id']}" for each in notes)]
    paths.append(f"/runs/{start(bystander, subject='other', query='Note')['id']}")
    untouched = [bystander.get(path).content for path in paths]

    spreader = Spreader(team, agent, officer)
    spreader.spread()
    assert spreader.count >= 1000
    own, others = answer(officer, "access", SUBJECT), answer(officer, "access", "other")
    assert len(exported(officer, own)) > 500
    gather_statistics(server)
    assert STEM in everything_served(agent, "Said", "other").lower()
    # The search for markers must be able to find them in the database's own files.
    stores = {"mnemogate.sqlite3", "mnemogate.sqlite3-wal", "a file of records_record"}
    assert stores & set(places_with_markers(server))
    server.json("backup", backup := server.folder / "backup")

    def assert_gone():
        served = [everything_served(agent, "Said", "other"), agent.get("/documents").text]
        assert STEM not in json.dumps(served).lower()
        assert [bystander.get(path).content for path in paths] == untouched
        assert places_with_markers(server) == []

    request = register(officer, "erasure", SUBJECT)
    ok(act(officer, request, "identity", note=f"{NAMES[0]} showed a passport."))
    # Its checks are still waiting, or under way, when the erasure begins.
    agent.submit("late", kind="core", text=f"Remember {NAMES[1]}.")
    if ON_SERVICES:
        execute_beside_other_sessions(server, officer, agent, request)
    else:
        execute_with_the_policy(officer, request)
    receipt = finished(officer, request)["result"]
    finished(officer, others)
    assert receipt["residue"] == []
    assert_gone()

    assert not [reply.url for send in spreader.sent if STEM in (reply := send()).text.lower()]
    rollback = {"version": 1, "rationale": "It was better."}
    rolled = team.approve(ok(team.person("reviewer").post("/documents/rules/rollback", rollback)))
    assert rolled["status"] == "applied"
    assert_gone()
    assert server.json("audit", "verify", "--workspace", team.slug)["ok"]

    server.stop()
    assert server.json("restore", backup)["reapplied"] == 1
    assert places_with_markers(server) == []
    server.start_server()
    assert current(officer, request)["result"]["residue"] == []
    assert_gone()
    assert server.json("audit", "verify", "--workspace", team.slug)["ok"]
    assert not any("Traceback" in process.output for process in server.processes)


def test_a_purge_outwaits_a_long_rewrite_but_not_a_lost_connection(services, purgeable):
    server = purgeable
    server.environment["MNEMOGATE_PURGE_HOURS"] = "0"
    proxy = Proxy(server.environment["DATABASE_URL"], server.cleanup)
    worker = server.spawn(
        ["worker"], {"DATABASE_URL": proxy.url, "MNEMOGATE_DATABASE_SECONDS": "1"}
    )
    server.start_server()
    team = server.team()
    officer = team.person("compliance")
    write(team.agent(), "Ann likes tea.", subject="ann")

    with psycopg.connect(server.superuser_url, autocommit=True) as database:
        # Rewriting this table builds the index again, which takes longer than the worker waits.
        database.execute("""CREATE FUNCTION slowly(text) RETURNS text IMMUTABLE LANGUAGE sql
            AS $$ SELECT $1 FROM pg_sleep(1.5) $$;
            CREATE INDEX ON workspaces_workspace (slowly(slug))""")
        request = ok(act(officer, register(officer, "erasure", "ann"), "execute"))
        rewriting = "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
        worker.wait_until(lambda: database.execute(rewriting).rowcount, "the rewrite")
        proxy.resume(losing=True)

    finished(officer, request)
    assert re.search(r"compliance\.purge job_\w+ met an outage", worker.output)
