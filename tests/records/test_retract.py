import pytest

from tests.records.support import act, facts, found, stored, write
from tests.support.world import ok, refusal


@pytest.mark.parametrize("who", ["agent", "reviewer", "officer"])
def test_it_stops_being_served_and_stays_in_the_history(world, who):
    write(world.agent, "Leeds", key="city")
    record = write(world.agent, "York", key="city")
    assert found(world.agent, "city") == ["York"]
    assert ok(act(getattr(world, who), "retract", record, reason="No."))["status"] == "retracted"
    assert (found(world.agent, "city"), facts(world.agent)) == ([], {})
    assert stored(world, record)["text"] == "York"
    refusal(act(world.reviewer, "retract", record), 409)


def test_a_viewer_may_not(world):
    refusal(act(world.viewer, "retract", write(world.agent, "Hello.")), 403)


def test_a_fact_that_a_person_struck_out_is_held_if_the_agent_says_it_again(world):
    ok(act(world.reviewer, "retract", write(world.agent, "Gold", key="tier")))
    assert write(world.agent, "gold.", key="tier")["hold"] == "retracted-before"
    assert write(world.agent, "Gold", key="tier", subject="bob")["status"] == "live"
    assert write(world.reviewer, "Gold", key="tier")["status"] == "live"
