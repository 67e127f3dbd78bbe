import pytest

from tests.compliance.support import ANN
from tests.support.world import ok


@pytest.fixture(autouse=True)
def ann(contained, world):
    ok(world.agent.post("/subjects", {"subject": "cust-ann", "identifiers": ANN}))
