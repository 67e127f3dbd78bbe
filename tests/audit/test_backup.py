"""The real commands, since a restore replaces the database under whoever runs it."""

import json
import subprocess
import sys
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from audit import bundles
from tests.support.installation import ON_SERVICES, Installation
from tests.support.team import Team
from tests.support.world import RULES, entry_with, ok

KILLED_BEFORE_THE_LEDGER = """
import os, sys, django
os.environ["DJANGO_SETTINGS_MODULE"] = "mnemogate.settings"
django.setup()
from governance.compliance import after_restore
from mnemogate.cli import main
after_restore.reapply_ledger = lambda: os._exit(9)
main()
"""


@pytest.fixture(scope="module")
def past(tmp_path_factory, migrated):
    """A stopped installation that was backed up as it ran, and then revoked an entry."""
    folder = tmp_path_factory.mktemp("past")
    with Installation(folder, migrated, MNEMOGATE_ARCHIVE_DAYS="0") as server:
        team = Team(server.start())
        agent = team.agent()
        rules = team.document(agent, text=RULES)
        assert server.json("audit", "archive", "--workspace", team.slug)["moved"]
        server.json("backup", folder / "backup")
        revocation = {"entry": entry_with(rules, "Refund"), "reason": "Too much."}
        ok(team.reviewers[0].post("/documents/rules/revoke", revocation))
        team.document(agent, "later", text=RULES)
        while_running = server.run("restore", folder / "backup")
        server.stop()
        yield SimpleNamespace(
            server=server, team=team, agent=agent, file=folder / "backup", refusal=while_running
        )


def audit(server, past, verb, *options):
    return server.json("audit", verb, "--workspace", past.team.slug, *options)


def test_a_backup_is_private_and_a_restore_waits_for_the_server_to_stop(past):
    assert past.file.stat().st_mode & 0o077 == 0
    assert past.refusal.returncode == 1
    assert "Stop the server" in past.refusal.stderr


def test_a_restore_that_is_killed_is_finished_before_anything_is_served(past, tmp_path):
    server = past.server
    origin, size, *_ = audit(server, past, "checkpoint")["checkpoint"].split("\n")
    kept = {
        path: path.read_bytes()
        for pattern in ("signing-key", "checkpoints/*/*.note", "ledger/*.jsonl")
        for path in server.data.glob(pattern)
    }
    command = [sys.executable, "-c", KILLED_BEFORE_THE_LEDGER, "restore", past.file]
    assert subprocess.run(command, env=server.environment).returncode == 9

    server.start_server()
    assert "Refund" not in past.agent.read("/documents/rules")["text"]
    assert past.agent.get("/documents/later").status_code == 404
    server.stop()

    assert len(kept) == 3
    assert all(path.read_bytes().startswith(before) for path, before in kept.items())
    assert audit(server, past, "verify")["ok"]
    key = audit(server, past, "export", "--to", tmp_path / "log")["key"]
    cited = bundles.verify((tmp_path / "log").read_bytes().splitlines(), key).restores[0]
    assert (cited["cited_epoch"], cited["cited_size"]) == (int(origin[-1]), int(size))
    assert cited["kept"] < int(size)
    files = {path.name.split("-")[0] for path in server.data.iterdir() if path.is_file()}
    assert not {name for name in files if name.startswith(("tmp", "restor", "."))}


@pytest.mark.parametrize("is_used", [False, True], ids=["empty", "with its own key"])
def test_restoring_into_another_data_folder(past, request, is_used):
    installation = request.getfixturevalue("installation" if is_used else "blank")
    key = audit(past.server, past, "key")
    if is_used:
        installation.json("workspace", "create", "own")
        installation.json("audit", "verify", "--workspace", "own")
        if not ON_SERVICES:
            (installation.data / "mnemogate.sqlite3").write_bytes(b"damaged" * 1000)
    assert installation.json("restore", past.file)["broken_logs"] == {}
    assert audit(installation, past, "verify")["documents"] == 1
    assert (audit(installation, past, "key") == key) is not is_used


def test_an_older_backup_is_migrated(installation):
    installation.json("workspace", "create", "old")
    installation.run("migrate", "audit", "0001").check_returncode()
    installation.json("backup", "old.backup")
    installation.json("restore", "old.backup")
    assert installation.json("audit", "verify", "--workspace", "old")["events"] == 2


def test_a_damaged_or_foreign_file_is_refused_before_anything_is_touched(past, blank):
    installation = blank
    whole, wrong = past.file.read_bytes(), installation.folder / "wrong"

    def refusal():
        done = installation.run("restore", wrong)
        assert done.returncode == 1
        assert not (installation.data / "signing-key").exists()
        (message,) = done.stderr.splitlines()
        return message

    assert "cannot be read" in refusal()
    for content in (whole[:-100], whole[:500] + bytes(500) + whole[1000:]):
        wrong.write_bytes(content)
        assert "not a Mnemogate backup, or is damaged" in refusal()
    for change, why in (
        ({"migrations": [["audit", "9999_later"]]}, "newer release"),
        ({"vendor": "sqlite" if ON_SERVICES else "postgresql"}, "This is a backup of"),
    ):
        with ZipFile(past.file) as source, ZipFile(wrong, "w") as copy:
            manifest = json.loads(source.read("manifest.json")) | change | {"members": []}
            copy.writestr("manifest.json", json.dumps(manifest))
        assert why in refusal()
