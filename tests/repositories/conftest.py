import pytest

from tests.repositories.support import Repository
from tests.support.world import RULES


@pytest.fixture
def empty(world, tmp_path, contained, settings, monkeypatch):
    settings.DATA_FOLDER = tmp_path / "data"
    settings.DATA_FOLDER.mkdir()
    for name in ("GITHUB_HEAD_REF", "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"):
        monkeypatch.delenv(name, raising=False)
    return Repository(world, tmp_path / "repository")


@pytest.fixture
def repo(empty):
    """Its main branch has an approved AGENTS.md."""
    empty.adopt({"AGENTS.md": RULES})
    return empty
