import pytest

from tests.experiments.support import Trial


@pytest.fixture
def trial(world, rules):
    return Trial(world)
