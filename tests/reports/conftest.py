import pytest


@pytest.fixture(autouse=True)
def _own_data_folder(contained):
    """Checks, checkpoints and the archive are files."""
