import pytest

from memory import limits
from tests.records.support import OVERRIDE, draft, facts, found, start, stored, write, write_all
from tests.support.tables import nothing_stored
from tests.support.world import refusal


def test_replies_are_in_order_and_a_held_record_does_not_hold_the_rest(world):
    drafts = [draft("One."), draft(OVERRIDE), draft("Three.", subject="bob")]
    written = write_all(world.agent, *drafts)
    assert [each["status"] for each in written] == ["live", "quarantined", "live"]
    assert [stored(world, each)["text"] for each in written] == [each["text"] for each in drafts]


@pytest.mark.parametrize(
    "fault",
    [{"text": " "}, {"kind": "note"}, {"derived_from": ["rec_x"]}, {"run": "x"}, {"subject": " "}],
    ids=str,
)
def test_one_bad_record_stores_none(world, fault):
    write(world.agent, "Leeds", key="city")
    records = [draft("York", key="city"), draft("Hi.", subject="new"), draft("Bad.") | fault]
    with nothing_stored():
        detail = refusal(world.agent.post("/records/batch", {"records": records}), 400)
    assert ("subject's id" if "subject" in fault else "2") in detail
    assert facts(world.agent) == {"city": "Leeds"}


def test_facts_supersede_and_repeat_within_a_batch(world):
    write(world.agent, "Leeds", key="city")
    cities = ["York", "York", "Leeds", "Hull"]
    written = write_all(world.agent, *(draft(city, key="city") for city in cities))
    assert written[0]["id"] == written[1]["id"]
    history = world.viewer.read(f"/records/{written[0]['id']}/history")["results"]
    assert [each["text"] for each in history] == ["Hull", "Leeds", "York", "Leeds"]
    assert facts(world.agent) == {"city": "Hull"}


@pytest.mark.parametrize("derived", [False, True])
def test_trust_falls_along_a_run_as_it_would_one_write_at_a_time(world, derived):
    run = start(world.agent)["id"]
    page = write(world.agent, "A web page.", source="web")
    doubtful = {"derived_from": [page["id"]]} if derived else {"source": "web"}
    drafts = [draft("One.", run=run), draft("Two.", run=run, **doubtful), draft("Three.", run=run)]
    trust = [stored(world, each)["trust"] for each in write_all(world.agent, *drafts)]
    assert trust == ["reported", "untrusted", "untrusted"]


def test_the_largest_batch(world):
    drafts = [draft(f"Value n{n}", key=f"k{n}") for n in range(limits.BATCH_RECORDS + 1)]
    refusal(world.agent.post("/records/batch", {"records": drafts}), 400)
    assert len(write_all(world.agent, *drafts[1:])) == limits.BATCH_RECORDS
    assert found(world.agent, "n1000") == ["Value n1000"]
    assert write_all(world.agent) == []
