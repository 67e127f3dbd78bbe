import pytest

from tests.support.world import World
from tests.transfer.support import Installations


@pytest.fixture
def sites(db, contained, settings, tmp_path):
    return Installations(settings, tmp_path)


@pytest.fixture
def exported(sites):
    """A small workspace's file, and an empty installation."""
    world = World()
    world.document()
    sites.export()
    sites.next()
    return world
