import json

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command

from audit import bundles, checkpoint_files, read_log, rotation, sealer, signing_key
from audit.errors import Invalid
from audit.models import Log
from mnemogate.operations import after_restore
from mnemogate.runtime.logs import Formatter
from tests.audit.support import add_events, audit, events, faults


@pytest.fixture(autouse=True)
def _own_keys(settings, tmp_path):
    settings.DATA_FOLDER = tmp_path


def test_a_log_goes_on_under_a_new_key_and_extends_its_old_checkpoint(world, rules, tmp_path):
    log = world.workspace.id
    sealer.seal(log)
    former, kept = signing_key.verifier_key(log), read_log.latest_note(log)
    add_events(log, 3)

    assert rotation.rotate() == {}
    assert not faults(world)
    assert events(world).filter(name="log.key_changed").count() == 1
    key = audit("export", "acme", "--to", tmp_path / "bundle")["key"]
    lines = (tmp_path / "bundle").read_bytes().splitlines()
    verified = bundles.verify(lines, key, since=kept, former_verifier=former)
    assert (verified.checkpoint.epoch, verified.restores) == (1, [])
    with pytest.raises(Invalid):
        bundles.verify(lines, former)


@pytest.mark.parametrize(
    ("module", "step"),
    [(signing_key, "replace_key"), (sealer, "sign"), (checkpoint_files, "publish")],
)
def test_one_that_is_cut_short_is_finished_by_the_next(world, elsewhere, module, step):
    for each in (world, elsewhere):
        sealer.seal(each.workspace.id)
    former = signing_key.public_key()
    with pytest.MonkeyPatch.context() as patch, pytest.raises(ZeroDivisionError):  # noqa: PT012
        patch.setattr(module, step, lambda *_: 1 / 0)
        rotation.rotate()
    assert rotation.is_pending()

    assert rotation.rotate() == {}
    assert signing_key.public_key() != former
    for each in (world, elsewhere):
        assert not faults(each)
        assert events(each).filter(name="log.key_changed").count() == 1


def test_the_new_key_does_not_vouch_for_a_truncated_log(world, elsewhere, capsys):
    log = world.workspace.id
    sealer.seal(log)
    earlier = read_log.latest_note(log)
    add_events(log, 3)
    sealer.seal(log)
    Log.objects.filter(workspace=log).update(checkpoint=earlier)

    former = signing_key.public_key()
    with pytest.raises(CommandError, match=r"truncated.*Nothing was changed"):
        call_command("rekey", "--signing-key")
    assert signing_key.public_key() == former

    call_command("rekey", "--signing-key", "--force", "--json")
    broken = json.loads(capsys.readouterr().out)["broken_logs"]
    assert broken.keys() == {log}
    assert "truncated" in broken[log]
    assert faults(world)
    assert not faults(elsewhere)


def test_a_lost_key_is_not_replaced_unasked(world, tmp_path):
    sealer.seal(world.workspace.id)
    key = tmp_path / signing_key.KEY_FILE
    copy = key.read_bytes()
    key.unlink()
    with pytest.raises(ImproperlyConfigured, match="missing"):
        sealer.seal(world.workspace.id)
    key.write_bytes(copy)
    assert not faults(world)

    key.unlink()
    assert rotation.rotate().keys() == {world.workspace.id}
    assert signing_key.has_key()


def test_a_restore_does_not_bring_a_retired_key_back(world, tmp_path, monkeypatch):
    sealer.seal(world.workspace.id)
    key, retired = tmp_path / signing_key.KEY_FILE, signing_key.public_key()
    copy = key.read_bytes()
    # The database and the key stay as the backup has them, and only the ledger knows better.
    monkeypatch.setattr(rotation, "_sign_again", lambda *_, **__: None)
    rotation.rotate()
    key.write_bytes(copy)

    after_restore.begin(retired)
    assert after_restore.finish() == (0, {}, True)
    assert signing_key.public_key() != retired
    assert not faults(world)


def test_a_lost_key_is_named_on_the_page_and_in_the_log_and_stops_a_backup(world, tmp_path, caplog):
    sealer.seal(world.workspace.id)
    (tmp_path / signing_key.KEY_FILE).unlink()
    browser = world.admin.browser
    browser.raise_request_exception = False
    assert "signing-key is missing" in browser.get(world.url("integrity")).text
    assert "signing-key is missing" in Formatter().format(caplog.records[-1])
    with pytest.raises(CommandError, match=r"signing-key is missing.*--force"):
        call_command("backup", tmp_path.with_name("refused"))
