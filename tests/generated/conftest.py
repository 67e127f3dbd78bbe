import shutil

import pytest

from tests.generated.isolation import sandbox
from tests.generated.scene import Scene


@pytest.fixture(scope="module")
def furnished(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), sandbox():
        yield Scene()


@pytest.fixture
def scene(furnished, settings, tmp_path):
    """With a copy of its data folder, since no rollback brings back a deleted export."""
    settings.DATA_FOLDER = shutil.copytree(settings.DATA_FOLDER, tmp_path / "data")
    return furnished
