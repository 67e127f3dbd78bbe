import gc

import pytest
from hypothesis import settings

from tests.world import World

pytest_plugins = ["tests.live", "tests.axe", "tests.shares", "tests.audit_guards"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    # Or each full collection would go through every module and test again.
    gc.freeze()


@pytest.fixture
def world(db):
    return World()


@pytest.fixture
def elsewhere(db):
    """Another workspace, which must see nothing of the first."""
    return World("elsewhere")


@pytest.fixture
def rules(world):
    return world.document()
