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


def _a_record_and_what_derives_from_it(agent):
    source = write(agent, "Zork.")
    summary = write(agent, "Zork, in short.", kind="summary", derived_from=[source["id"]])
    return source, summary, write(agent, "Zork, shorter.", derived_from=[summary["id"]])


def test_what_derives_from_it_is_named_and_goes_on_request(world):
    source, *derived = _a_record_and_what_derives_from_it(world.agent)
    ids = [each["id"] for each in derived]
    alone = ok(act(world.agent, "retract", source))
    assert (alone["retracted"], alone["still_derived"]) == ([], ids)

    together = ok(act(world.agent, "retract", derived[0], derived=True))
    assert (together["retracted"], together["still_derived"]) == (ids[1:], [])
    assert found(world.agent, "zork") == []


def test_on_the_page_what_derives_from_it_goes_unless_unticked(world):
    source, summary, further = _a_record_and_what_derives_from_it(world.agent)
    browser = world.reviewer.browser
    assert browser.get(world.url("record", source["id"])).text.count(" checked>") == 2

    form = {"shown": [summary["id"], further["id"]], "derived": [further["id"]]}
    browser.post(world.url("record-curate", source["id"]), form | {"action": "retract"})
    assert found(world.agent, "zork") == ["Zork, in short."]
