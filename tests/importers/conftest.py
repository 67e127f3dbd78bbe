import pytest

from tests.importers.support import importer


@pytest.fixture
def bring(world, tmp_path):
    """Save a file, and import it by the command."""
    assert world.agent
    assert world.admin
    return importer(world, tmp_path)
