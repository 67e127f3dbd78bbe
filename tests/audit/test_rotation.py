import json

import pytest
from django.core.management import call_command

from audit import bundles, outside, reading, rotation, sealer, signing
from audit.errors import Invalid
from audit.models import Log
from tests.audit.support import add_events, audit, events, faults


@pytest.fixture(autouse=True)
def _own_keys(settings, tmp_path):
    settings.DATA_FOLDER = tmp_path


def test_a_log_goes_on_under_a_new_key_and_extends_its_old_checkpoint(world, rules, tmp_path):
    log = world.workspace.id
    sealer.seal(log)
    former, kept = signing.verifier_key(log), reading.latest_note(log)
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
    ("module", "step"), [(signing, "replace_key"), (sealer, "sign"), (outside, "publish")]
)
def test_one_that_is_cut_short_is_finished_by_the_next(world, elsewhere, module, step):
    for each in (world, elsewhere):
        sealer.seal(each.workspace.id)
    former = signing.public_key()
    with pytest.MonkeyPatch.context() as patch, pytest.raises(ZeroDivisionError):  # noqa: PT012
        patch.setattr(module, step, lambda *_: 1 / 0)
        rotation.rotate()
    assert rotation.is_pending()

    assert rotation.rotate() == {}
    assert signing.public_key() != former
    for each in (world, elsewhere):
        assert not faults(each)
        assert events(each).filter(name="log.key_changed").count() == 1


def test_the_new_key_does_not_vouch_for_a_truncated_log(world, elsewhere, capsys):
    log = world.workspace.id
    sealer.seal(log)
    earlier = reading.latest_note(log)
    add_events(log, 3)
    sealer.seal(log)
    Log.objects.filter(workspace=log).update(checkpoint=earlier)

    call_command("rekey", "--signing-key", "--json")
    broken = json.loads(capsys.readouterr().out)["broken_logs"]
    assert broken.keys() == {log}
    assert "truncated" in broken[log]
    assert faults(world)
    assert not faults(elsewhere)
