"""A worker that dies midway only delays a request."""

import psycopg
import pytest
from django.db import connection
from django.utils import timezone

from governance.compliance import purge
from governance.compliance.purge.open_readers import StillInUse
from governance.compliance.rights import erasure, export_items, receipts, restriction
from memory.jobs.models import Job
from memory.jobs.runner import ATTEMPTS, drain
from tests.compliance.support import (
    act,
    bobs,
    checkpoint,
    current,
    execute,
    exported,
    hers,
    hold,
    preview,
    register,
    start,
    text_of,
)
from tests.records.support import found
from tests.support.installation import DATABASE_URL
from tests.support.tables import holding
from tests.support.world import ok, refusal


def crashing(patch, module, name, *, after=0):
    real, calls = getattr(module, name), iter(range(after))

    def crash(*arguments, **options):
        if next(calls, None) is None:
            raise RuntimeError
        return real(*arguments, **options)

    patch.setattr(module, name, crash)


def retry():
    Job.objects.update(held_until=timezone.now())
    drain()


@pytest.mark.parametrize(
    ("module", "name", "after"),
    [
        (erasure, "delete_rows", 1),
        (erasure, "_redact", 0),
        (erasure, "_forget", 0),
        (purge, "purge", 0),
        (receipts, "_written_since", 0),
    ],
)
def test_an_erasure(world, module, name, after):
    own, mention = hers(world.agent, "Tea."), bobs(world.agent, "Ann Lee likes it.")
    derived = bobs(world.agent, "Oolong is popular.", derived_from=[mention["id"]])
    # Once the derived record is deleted, nothing else leads to this checkpoint.
    run = start(world.agent, "cust-bob", query="oolong")
    assert run["records"] == [derived["id"]]
    checkpoint(world.agent, run)
    with pytest.MonkeyPatch.context() as patch:
        crashing(patch, module, name, after=after)
        request = execute(world.officer, register(world.officer, "erasure"))
    assert request["status"] in ("running", "purging")
    assert found(world.agent, "tea", subject="cust-ann") == []

    retry()

    receipt = current(world.officer, request)["result"]
    assert receipt["deleted"] == {"record": 2, "checkpoint": 1}
    assert (text_of(world, own), receipt["residue"]) == (None, [])
    assert not holding("Ann Lee")


def test_one_that_keeps_failing_says_so_and_can_only_be_finished(world):
    hers(world.agent, "Tea.")
    with pytest.MonkeyPatch.context() as patch:
        crashing(patch, erasure, "_forget")
        request = execute(world.officer, register(world.officer, "erasure"))
        for _ in range(ATTEMPTS):
            retry()
    assert current(world.officer, request)["status"] == "failed"
    refusal(act(world.officer, request, "refuse", reason="Too hard."), 409)
    ok(hold(world.officer))
    assert "A court order." in refusal(act(world.officer, request, "execute"), 409)
    assert current(world.officer, request)["status"] == "failed"
    ok(hold(world.officer, held=False))
    preview(world.officer, request)
    assert execute(world.officer, request)["result"]["deleted"] == {"record": 1}


def test_an_export_leaves_no_half_written_file(world, tmp_path):
    record = hers(world.agent, "Tea.")
    with pytest.MonkeyPatch.context() as patch:
        crashing(patch, export_items, "_masked")
        request = execute(world.officer, register(world.officer, "access"))
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
    retry()
    assert list(exported(world.officer, request)) == [record["id"]]


def test_a_restriction(world):
    bobs(world.agent, "Ann Lee likes tea.")
    with pytest.MonkeyPatch.context() as patch:
        crashing(patch, restriction, "_set", after=2)
        request = execute(world.officer, register(world.officer, "restriction"))
    retry()
    assert current(world.officer, request)["result"]["restricted"] == 1
    assert found(world.agent, "tea", subject="cust-bob") == []


def test_a_second_purge_takes_no_thread_while_one_waits(world, monkeypatch):
    under_way = []

    def rewrite():
        under_way.append(True)
        # While this one waits, another thread would start the next.
        drain()

    monkeypatch.setattr(purge, "rewrite", rewrite)
    for _ in range(3):
        purge.request_purge(world.workspace.id)
    drain()
    assert len(under_way) == 1
    assert [job.attempts for job in Job.objects.all()] == [0, 0]


def test_a_purge_does_not_queue_for_long_behind_a_late_lock(
    services, transactional_db, monkeypatch
):
    # Other tests' transactions would hold these up.
    for wait in ("_outwait_old_readers", "_outwait_lockers"):
        monkeypatch.setattr(purge.postgresql, wait, lambda *_: None)
    with psycopg.connect(DATABASE_URL, dbname=connection.settings_dict["NAME"]) as late:
        late.execute("SELECT count(*) FROM records_record")
        with pytest.raises(StillInUse), connection.cursor() as cursor:
            purge.postgresql.rewrite(cursor)
    with connection.cursor() as cursor:
        assert cursor.execute("SHOW lock_timeout").fetchone() == ("0",)
