import json
import os
import shutil
from datetime import timedelta
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from audit.models import Event, Log
from governance.compliance import purge
from governance.compliance.integrity import reports
from governance.compliance.purge.open_readers import StillInUse
from memory.jobs.models import Job
from memory.jobs.queue import enqueue
from memory.workspaces.models import Workspace
from mnemogate.config import data_folder
from mnemogate.operations.doctor import database
from mnemogate.operations.doctor.checks import examine
from mnemogate.runtime import heartbeat
from tests.compliance.support import execute, register
from tests.operations.test_rotation import store_secrets

PASSWORD = "marker-of-a-password"


@pytest.fixture
def well(world, settings, tmp_path, monkeypatch, closed_port):
    settings.DATA_FOLDER = tmp_path
    tmp_path.chmod(0o700)
    heartbeat.of_any_worker().touch()
    disk = SimpleNamespace(free=10**12)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk)
    return SimpleNamespace(
        world=world, settings=settings, disk=disk, port=closed_port, patch=monkeypatch.setattr
    )


def troubles():
    found = [each for each in examine() if each.status in ("warning", "failed")]
    assert all(each.remedy and PASSWORD not in each.detail for each in found)
    return {each.check: each.detail for each in found}


def configure(well, **values):
    for name, value in values.items():
        setattr(well.settings, name, value)


def a_job(**state):
    enqueue("compliance.clean_up", workspace="")
    Job.objects.update(**state)


def an_hour_ago():
    return timezone.now() - timedelta(hours=1)


def lose_the_key(well):
    store_secrets(well.world)
    configure(well, SECRET_KEY="another" * 10)


def fail_verification(well):
    report = reports.Report(timezone.now(), 1, 1, [reports.Fault("It was altered.")])
    reports.save(well.world.workspace.id, report)


def hold_up_a_purge(well):
    well.patch(purge, "rewrite", Mock(side_effect=StillInUse))
    well.settings.PURGE_HOURS = 0
    execute(well.world.officer, register(well.world.officer, "erasure"))


def lose_the_mail_server(well):
    backend = "django.core.mail.backends.smtp.EmailBackend"
    configure(
        well, SENDS_MAIL=True, EMAIL_BACKEND=backend, EMAIL_HOST="127.0.0.1", EMAIL_PORT=well.port
    )


ILLS = [
    ("settings", "unencrypted", lambda w: configure(w, BASE_URL="http://memory.example.com")),
    ("settings", "no proxy", lambda w: configure(w, USES_TLS=True)),
    ("settings", "under 50", lambda w: configure(w, SECRET_KEY="short")),
    ("settings", "Old secret", lambda w: configure(w, SECRET_KEY_FALLBACKS=[PASSWORD])),
    ("data-folder", "Other users", lambda w: w.settings.DATA_FOLDER.chmod(0o755)),
    ("data-folder", "heartbeat", lambda w: w.patch(os, "access", lambda *_: False)),
    ("disk", "5 MiB", lambda w: w.patch(w.disk, "free", 5 * 2**20)),
    ("disk", "stopped with TypeError", lambda w: w.patch(w.disk, "free", None)),
    (
        "broker",
        "refused",
        lambda w: configure(w, REDIS_URL=f"redis://:{PASSWORD}@127.0.0.1:{w.port}"),
    ),
    ("workers", "No worker", lambda w: os.utime(heartbeat.of_any_worker(), (0, 0))),
    ("embedder", "words alone", lambda w: configure(w, EMBEDDER=str(w.settings.DATA_FOLDER))),
    ("mail", "refused", lose_the_mail_server),
    (
        "database",
        "not applied: 1",
        lambda w: MigrationRecorder(connection).record_unapplied("jobs", "0001_initial"),
    ),
    ("jobs", "keep failing", lambda w: a_job(attempts=4)),
    ("jobs", "have waited", lambda w: a_job(held_until=an_hour_ago())),
    ("jobs", "holds up", hold_up_a_purge),
    ("policies", "acme", lambda w: Workspace.objects.update(rules={"core_characters": "many"})),
    ("audit", "unsealed", lambda w: Event.objects.create(workspace="wsp_1", at=an_hour_ago())),
    ("audit", "altered", fail_verification),
    ("audit", "overdue", lambda w: w.patch(database, "LONGEST_WAIT", timedelta(days=-1))),
    ("audit", "signing-key", lambda w: Log.objects.create(workspace="wsp_1", checkpoint="signed")),
    ("audit", "cut short", lambda w: (w.settings.DATA_FOLDER / "rotation-pending").touch()),
    ("secrets", "Endpoint.encrypted_secret", lose_the_key),
]


@pytest.mark.parametrize(("check", "words", "harm"), ILLS, ids=[ill[1] for ill in ILLS])
def test_it_names_each_ill(well, check, words, harm):
    assert troubles() == {}
    harm(well)
    assert words in troubles()[check]


def findings_of(done):
    assert (done.returncode, done.stderr) == (1, "")
    assert PASSWORD not in done.stdout
    return {each["check"]: each for each in json.loads(done.stdout)["findings"]}


def test_it_works_without_a_database(server, closed_port):
    url = f"postgres://nobody:{PASSWORD}@127.0.0.1:{closed_port}/nothing"
    found = findings_of(server.run("doctor", "--json", DATABASE_URL=url))
    assert "Connection refused" in found["database"]["detail"]
    assert (found["jobs"]["status"], found["data-folder"]["status"]) == ("skipped", "ok")


@pytest.mark.parametrize(
    "variable",
    [
        {"MNEMOGATE_PROXIES": "some"},
        {"DATABASE_URL": f"postgres://me:{PASSWORD}/#@127.0.0.1/db"},
        {"REDIS_URL": f"redis://:{PASSWORD}/x@127.0.0.1"},
    ],
    ids=["number", "database", "broker"],
)
def test_it_works_without_settings(server, variable):
    found = findings_of(server.run("doctor", "--json", **variable))
    assert next(iter(variable)) in found["settings"]["detail"]


def test_a_lost_database_is_told_from_a_new_one(well, tmp_path, monkeypatch):
    monkeypatch.setattr(connection.introspection, "table_names", lambda *_, **__: [])
    assert "mnemogate migrate" in str(list(database.database()))
    (tmp_path / "checkpoints" / "wsp_1").mkdir(parents=True)
    assert "mnemogate restore" in str(list(database.database()))


def test_a_secret_key_that_has_gone_missing_is_not_replaced_in_silence(tmp_path, capsys):
    first = data_folder.secret_key(tmp_path)
    (tmp_path / "heartbeat").touch()
    assert (data_folder.secret_key(tmp_path), capsys.readouterr().err) == (first, "")
    (tmp_path / "secret-key").unlink()
    assert data_folder.secret_key(tmp_path) != first
    assert "Put the former one back" in capsys.readouterr().err
