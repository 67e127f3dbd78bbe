import pytest

from tests.evaluation.support import FITS, completion, set_up


@pytest.fixture
def judges(world, rules, serve):
    def answering(reading, ruling=FITS):
        first = set_up(world, "judge", serve(lambda call: completion(reading)))
        return first, set_up(world, "second-judge", serve(lambda call: completion(ruling)))

    return answering
