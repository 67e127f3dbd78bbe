import pytest

from tests.incidents.support import Poisoning


@pytest.fixture(autouse=True)
def _own_ledger(contained):
    pass


@pytest.fixture
def poisoning(world, rules):
    return Poisoning(world, rules)
