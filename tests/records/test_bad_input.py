from memory import limits
from tests.records.support import draft, start, write
from tests.support.tables import nothing_stored
from tests.support.world import refusal

LONG_LABEL = "k" * (limits.IDENTIFIER_CHARACTERS + 1)
ENDS = {"from": "Ada", "type": "joined", "to": "Acme"}


def assert_refused(caller, path, status, bodies):
    caller.read("/status")
    with nothing_stored():
        for body in bodies:
            response = caller.post(path, body)
            assert response.status_code == status, str(body)[:200]
            assert refusal(response, status)


def test_a_malformed_record(world):
    faults = [
        *({"text": text} for text in ("", " \n", 7, None, "a\x00b", "\ud800")),
        *({"importance": each} for each in (-0.1, 2, "0.5", True, float("nan"), 10**400)),
        *({"occurred_at": each} for each in ("soon", 5, "0001-01-01T00:00:00+14:00")),
        *({"metadata": each} for each in ([], "x", {"a": float("inf")}, {"a": "\x00"})),
        *({"subject": each} for each in ("", " ", 7)),
        *({"derived_from": each} for each in ("rec_x", ["rec_x"], [None])),
        {"expires_at": "9999-12-31T23:59:59-14:00"},
        {"user_id": "ann"},
        {"trust": "trusted"},
        {"source": "god"},
        {"key": "only facts have one"},
        {"kind": "fact", "key": " "},
        {"relation": ENDS},
        {"kind": "relation", "relation": ENDS | {"from": " "}},
        {"kind": "relation", "relation": {"from": "Ada"}},
    ]
    assert_refused(world.agent, "/records", 400, [draft("Hi.") | fault for fault in faults])


def test_a_record_past_a_limit(world):
    bodies = [
        draft("a" * (limits.RECORD_CHARACTERS + 1)),
        draft("Hi.", metadata={"a": "a" * limits.METADATA_CHARACTERS}),
        *(draft("Hi.", **{field: LONG_LABEL}) for field in ("key", "thread", "subject")),
    ]
    assert_refused(world.agent, "/records", 413, bodies)
    assert write(world.agent, "a" * limits.RECORD_CHARACTERS)["status"] == "live"


def test_extreme_dates_are_stored_and_served(world):
    write(world.agent, "Tent", occurred_at="0002-01-01T00:00:00Z", expires_at="9998-12-31T00:00Z")
    write(world.agent, "Tent", occurred_at="9998-12-31T00:00:00Z")
    assert len(start(world.agent, query="tent")["records"]) == 2


def test_a_malformed_read(world):
    faults = [{"query": ""}, {"limit": 0}, {"limit": 1001}, {"kinds": ["x"]}, {"user": "ann"}]
    assert_refused(world.agent, "/records/search", 400, [{"query": "a"} | f for f in faults])
    too_long = {"query": "a" * (limits.QUERY_CHARACTERS + 1)}
    for path in ("/records/search", "/runs"):
        assert_refused(world.agent, path, 413, [too_long])
    assert_refused(world.agent, "/records/relations", 400, [{}, {"entity": "Ada", "hops": 3}])
    assert_refused(world.agent, "/records/facts", 400, [{"as_of": "then"}, {"key": 1}])


def test_a_malformed_run(world):
    faults = [{"budget": 0}, {"budget": "9"}, {"budget": 2**40}, {"subject": " "}, {"user": "a"}]
    assert_refused(world.agent, "/runs", 400, faults)
    path = f"/runs/{start(world.agent)['id']}"
    for route, bodies in {
        "outcomes": [{"score": 2, "source": "test"}, {"score": 1, "source": "x"}, {"score": 1}],
        "scratchpad": [{}, {"values": []}],
        "window": [{"messages": ["hi"]}, {"keep": 0}],
        "checkpoints": [{}, {"base64": "!"}, {"base64": 1}],
    }.items():
        assert_refused(world.agent, f"{path}/{route}", 400, bodies)
    too_much = {"values": {"a": "a" * limits.WORKING_CHARACTERS}}
    assert_refused(world.agent, f"{path}/scratchpad", 413, [too_much])
