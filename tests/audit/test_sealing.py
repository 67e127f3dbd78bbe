import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import IntegrityError, connection, transaction

from audit import checkpoint_files, read_log, sealer, signing_key
from audit.checkpoints import LogCheckpoint
from audit.models import Event
from memory.jobs.registry import ROUTINES
from tests.audit.support import add_events, events, faults, sql
from tests.support.world import World


def test_each_workspace_has_its_own_signed_tree_also_outside(world, elsewhere, settings):
    add_events(world.workspace.id, sealer.BATCH + 7)
    ROUTINES["integrity.seal"].run()
    assert not sealer.waiting()
    for each in (world, elsewhere):
        note = read_log.latest_note(each.workspace.id)
        assert note == checkpoint_files.latest(each.workspace.id)
        size = LogCheckpoint.open(note, signing_key.verifier_key(each.workspace.id)).size
        assert list(events(each).order_by("id").values_list("leaf", flat=True)) == [*range(size)]
    assert (settings.DATA_FOLDER / signing_key.KEY_FILE).stat().st_mode & 0o077 == 0


def test_an_event_that_commits_late_is_not_missed(world):
    sealer.seal(world.workspace.id)
    Event.objects.create(id=-5, workspace=world.workspace.id, name="test.noted")
    assert not faults(world)
    assert Event.objects.get(id=-5).leaf == 1


def test_a_crash_before_publishing_is_made_good(world, monkeypatch):
    monkeypatch.setattr(checkpoint_files, "publish", lambda *_: None)
    sealer.seal(world.workspace.id)
    monkeypatch.undo()
    assert not faults(world)
    assert checkpoint_files.latest(world.workspace.id) == read_log.latest_note(world.workspace.id)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE audit_event SET actor = 'x' WHERE leaf = 0",
        "UPDATE audit_event SET leaf = 9 WHERE leaf = 0",
        "UPDATE audit_event SET leaf = NULL WHERE leaf = 0",
        "UPDATE audit_event SET data = '{}' WHERE leaf IS NULL",
        "UPDATE audit_event SET leaf = 1, name = 'x' WHERE leaf IS NULL",
        "DELETE FROM audit_event WHERE leaf = 0",
        "DELETE FROM audit_event WHERE leaf IS NULL",
        "{empty} audit_event",
    ],
)
def test_triggers_refuse(world, statement):
    sealer.seal(world.workspace.id)
    add_events(world.workspace.id, 1)
    empty = "DELETE FROM" if connection.vendor == "sqlite" else "TRUNCATE"
    with pytest.raises(IntegrityError, match="cannot be changed"), transaction.atomic():
        sql(statement.replace("{empty}", empty))


def test_no_false_alarm_while_writers_and_sealers_work(transactional_db):
    world = World()
    rules = world.document()
    revoke = f"/documents/{rules['id']}/revoke"

    def in_thread(work, *arguments):
        try:
            return work(*arguments)
        finally:
            connection.close()

    def write():
        for n, entry in enumerate(rules["entries"][1:5]):
            assert (
                world.reviewer.post(revoke, {"entry": entry["id"], "reason": "No."}).status_code
                < 300
            )
            world.document(f"more-{n}")

    def seal():
        while not writing.done():
            add_events(world.workspace.id, 1)
            sealer.seal(world.workspace.id)
            time.sleep(0.02)

    with ThreadPoolExecutor() as pool:
        writing = pool.submit(in_thread, write)
        sealing = [pool.submit(in_thread, seal) for _ in range(2)]
        while not writing.done():
            assert not faults(world)
            time.sleep(0.02)
    for each in (writing, *sealing):
        each.result()
    assert not faults(world)
