import pytest

from governance.verifiers.base import Report, Verifier
from governance.verifiers.registry import ENTRY_POINT_GROUP, BrokenPlugin, all_verifiers
from memory.workspaces.policy import Policy


class Tone(Verifier):
    name = "tone"
    title = "Tone"

    def verify(self, candidate):
        return Report()


class Impostor(Tone):
    name = "secrets"


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(target):
        folder = tmp_path / "plugin-1.dist-info"
        folder.mkdir()
        (folder / "METADATA").write_text("Name: plugin\nVersion: 1\n")
        (folder / "entry_points.txt").write_text(f"[{ENTRY_POINT_GROUP}]\nplugin = {target}\n")
        monkeypatch.syspath_prepend(tmp_path)
        all_verifiers.cache_clear()

    yield install
    all_verifiers.cache_clear()


def test_installed_verifiers_follow_the_built_in_ones(install):
    install(f"{__name__}:Tone")
    *built_in, last = all_verifiers()
    assert last == "tone"
    assert set(built_in) > set(Policy().required_verifiers)


@pytest.mark.parametrize("target", [f"{__name__}:Impostor", f"{__name__}:Missing", "builtins:dict"])
def test_a_broken_plugin_is_never_passed_over(install, target):
    install(target)
    with pytest.raises(BrokenPlugin, match=target):
        all_verifiers()
