import subprocess
import sys

import pytest
from django.core.management import CommandError

from audit import bundles, sealer, signing_key
from audit.errors import Invalid
from tests.audit.support import add_events, audit, events
from tests.support.installation import CHECKOUT

WITHOUT_DJANGO = (
    "import runpy, sys; sys.modules['django'] = None; runpy.run_module('audit', {}, '__main__')"
)


@pytest.fixture
def exported(world, tmp_path):
    add_events(world.workspace.id, 9)
    path = tmp_path / "log.jsonl"
    return path, audit("export", "acme", "--to", path)["key"]


@pytest.mark.parametrize(
    "command",
    [["-c", WITHOUT_DJANGO], ["manage.py", "audit", "verify-bundle"]],
    ids=["bare", "cli"],
)
def test_a_bundle_verifies_with_only_the_public_key(exported, tmp_path, command):
    path, key = exported

    def run():
        return subprocess.run(
            [sys.executable, *command, path, "--key", key],
            cwd=CHECKOUT,
            env={"MNEMOGATE_DATA": str(tmp_path / "data")},
            capture_output=True,
            text=True,
        )

    assert "Verified 11 of the 11 events" in run().stdout
    path.write_bytes(path.read_bytes().replace(b'"n":3', b'"n":4'))
    failed = run()
    assert failed.returncode == 1
    assert failed.stderr.startswith("Not verified.")
    assert not (tmp_path / "data").exists()


def test_any_other_bundle_fails(exported):
    path, key = exported
    head, *lines = path.read_bytes().splitlines(keepends=True)
    for wrong in (
        [],
        lines,
        [b"[]\n", *lines],
        [head, *lines[:-1]],
        [head, *lines, lines[-1]],
        [head, *reversed(lines)],
        [head.replace(b"\\n11\\n", b"\\n10\\n"), *lines[:-1]],
    ):
        with pytest.raises(Invalid):
            bundles.verify(wrong, key)
    for other in (signing_key.verifier_key("wsp_other"), "nonsense"):
        with pytest.raises(Invalid):
            bundles.verify([head, *lines], other)


def test_a_bundle_is_held_against_a_checkpoint_that_the_auditor_kept(world, tmp_path):
    kept = audit("checkpoint", "acme")["checkpoint"]
    key = audit("export", "acme", "--to", tmp_path / "log")["key"]
    lines = (tmp_path / "log").read_bytes().splitlines()
    bundles.verify(lines, key, since=kept)
    add_events(world.workspace.id, 1)
    with pytest.raises(Invalid, match="does not extend"):
        bundles.verify(lines, key, since=audit("checkpoint", "acme")["checkpoint"])


def test_one_event_is_proved_alone(world, tmp_path):
    add_events(world.workspace.id, 200)
    sealer.seal(world.workspace.id)
    key = audit("export", "acme", "--to", tmp_path / "one", "--event", "77")["key"]
    head, event = (tmp_path / "one").read_bytes().splitlines()
    assert bundles.verify([head, event], key).events == 1
    with pytest.raises(Invalid):
        bundles.verify([head, event.replace(b'"n":76', b'"n":1')], key)
    assert events(world).get(name="log.exported").data == {"leaf": 77}


@pytest.mark.parametrize("leaf", [-1, 500, 10**20])
def test_an_event_that_is_not_there_is_refused_and_no_export_is_logged(world, tmp_path, leaf):
    with pytest.raises(CommandError, match="has no leaf"):
        audit("export", "acme", "--to", tmp_path / "one", f"--event={leaf}")
    assert not events(world).filter(name="log.exported").exists()
