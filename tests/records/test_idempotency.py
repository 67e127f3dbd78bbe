from tests.records.support import act, draft, facts, start, write
from tests.support import tables
from tests.support.world import entry_with, ok, refusal

ONCE = {"headers": {"Idempotency-Key": "one"}}


def test_a_retried_write_is_neither_stored_nor_counted_again(world):
    body = {"records": [draft("Hello."), draft("Leeds", key="city")]}
    first = ok(world.agent.post("/records/batch", body, **ONCE))
    write(world.agent, "York", key="city")
    with tables.nothing_stored():
        assert ok(world.agent.post("/records/batch", body, **ONCE)) == first
    assert facts(world.agent) == {"city": "York"}
    refusal(world.agent.post("/records", draft("Other."), **ONCE), 422)


def test_a_retried_undo_goes_back_only_once(world):
    *_, live = [write(world.agent, city, key="city") for city in ("Leeds", "York", "Hull")]
    for _ in range(2):
        ok(world.agent.post(f"/records/{live['id']}/undo", **ONCE))
    assert facts(world.agent) == {"city": "York"}


def test_a_retried_run_or_search_leaves_out_what_stopped_being_live(world, rules):
    record = write(world.agent, "Refund in Zanzibar.")
    body = {"query": "zanzibar", "subject": "ann"}
    first = ok(world.agent.post("/runs", body, **ONCE))
    assert "Zanzibar" in first["data"]
    assert "Zanzibar" in world.agent.post("/records/search", body, **ONCE).text
    ok(act(world.reviewer, "retract", record))
    revocation = {"entry": entry_with(rules, "Refund"), "reason": "Abused."}
    ok(world.reviewer.post("/documents/rules/revoke", revocation))
    again = ok(world.agent.post("/runs", body, **ONCE))
    assert again["id"] == first["id"]
    assert "Refund" not in str(again) + world.agent.post("/records/search", body, **ONCE).text


def test_no_stored_reply_outlives_the_scratchpad(world):
    path = f"/runs/{start(world.agent)['id']}"
    body = {"values": {"plan": "zanzibar"}}
    ok(world.agent.post(f"{path}/scratchpad", body, **ONCE))
    ok(world.agent.post(f"{path}/end"))
    assert ok(world.agent.post(f"{path}/scratchpad", body, **ONCE))["scratchpad"] == {}
    assert not tables.holding("zanzibar")
