import pytest

from tests.trials.support import RunningTrial


@pytest.fixture
def trial(world, rules):
    return RunningTrial(world)
