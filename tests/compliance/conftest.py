import pytest

from governance.compliance import purging
from tests.compliance.support import ANN
from tests.world import ok


@pytest.fixture
def contained(settings, tmp_path, monkeypatch):
    """A ledger and exports of the test's own, and no VACUUM, which its transaction rules out."""
    settings.DATA_FOLDER, settings.PURGE_HOURS = tmp_path, 0
    for engine in ("_purge_sqlite", "_purge_postgresql"):
        monkeypatch.setattr(purging, engine, lambda cursor: None)


@pytest.fixture(autouse=True)
def ann(contained, world):
    ok(world.agent.post("/subjects", {"subject": "cust-ann", "identifiers": ANN}))
