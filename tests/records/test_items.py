import json

import pytest

from tests.compliance import support as rights
from tests.records import support as records
from tests.records.support import OVERRIDE
from tests.support.world import ok, refusal
from tests.text.samples import TOKEN

pytestmark = pytest.mark.usefixtures("contained")


def change(caller, value, key="k", namespace=("notes",), subject="cust-ann"):
    item = {"namespace": namespace, "key": key, "value": value}
    return caller.post("/items", {"items": [item], "subject": subject, "source": "user"})


def put(*arguments, **options):
    return ok(change(*arguments, **options))["results"][0]


def values(caller, subject="cust-ann", **query):
    found = ok(caller.post("/items/search", {"subject": subject} | query))["results"]
    return [each["value"] for each in found]


def test_a_value_that_differs_only_in_case_is_no_repeat(world):
    put(world.agent, {"name": "ann"})
    put(world.agent, {"name": "Ann"})
    assert values(world.agent) == [{"name": "Ann"}]


def test_items_stay_with_their_workspace_agent_and_subject(world, elsewhere):
    put(world.agent, {"a": 1})
    for caller, subject in [
        (world.agent, "cust-bob"),
        (world.agent, None),
        (world.other_agent, "cust-ann"),
        (elsewhere.agent, "cust-ann"),
    ]:
        assert values(caller, subject) == []
        assert ok(caller.post("/items/namespaces", {"subject": subject}))["results"] == []
        put(caller, None, subject=subject)
    assert values(world.agent) == [{"a": 1}]
    refusal(world.reviewer.post("/items/search"), 403)


@pytest.mark.parametrize("text", [OVERRIDE, OVERRIDE.replace(" ", "\n"), "a\x1b[8mb"])
def test_json_escapes_hide_nothing_from_screening(world, text):
    put(world.agent, {"a": "fine"})
    assert put(world.agent, {"a": [text]})["status"] == "quarantined"
    assert values(world.agent) == [{"a": "fine"}]


def test_deleting_takes_a_quarantined_value_too(world):
    held = put(world.agent, {"a": OVERRIDE})
    put(world.agent, None)
    refusal(records.act(world.reviewer, "release", held), 409)


def test_one_without_a_subject_needs_a_person_and_yields_to_a_subjects_own(world):
    held = put(world.agent, {"for": "all"}, subject=None)
    assert (held["hold"], values(world.agent)) == ("no-subject", [])
    ok(records.act(world.reviewer, "release", held))
    put(world.agent, {"for": "ann"})
    assert values(world.agent) == [{"for": "ann"}]
    assert values(world.agent, "cust-bob") == [{"for": "all"}]


def test_a_credential_is_masked_in_a_value_and_refused_in_an_address(world):
    assert put(world.agent, {"a": f"line\n{TOKEN}", "n": 1})["masked"]
    (stored,) = values(world.agent)
    assert TOKEN not in stored["a"]
    assert stored["n"] == 1
    assert "credential" in refusal(change(world.agent, {}, key=TOKEN), 400)


def test_bad_input_stores_nothing(world):
    item = {"namespace": ["a"], "key": "k", "value": {}}
    refusal(world.agent.post("/items", {"items": [item, item], "subject": "cust-ann"}), 400)
    refusal(change(world.agent, {}, key="k" * 255), 413)
    refusal(world.agent.post("/records", records.draft("{}", key=" store:a/k")), 400)
    assert not world.workspace.records.exists()
    put(world.agent, {"n": 1})
    for bad in ({"$in": [1]}, {"$gt": "many"}):
        refusal(
            world.agent.post("/items/search", {"subject": "cust-ann", "filter": {"n": bad}}), 400
        )


def test_a_query_puts_the_best_match_first(world):
    put(world.agent, {"a": "likes tea"}, key="1")
    put(world.agent, {"a": "owns a bicycle"}, key="2")
    assert values(world.agent, query="bicycle", limit=1) == [{"a": "owns a bicycle"}]


def test_subject_requests_cover_items_and_mentions_in_others(world):
    ok(world.agent.post("/subjects", {"subject": "cust-ann", "identifiers": rights.ANN}))
    hers = put(world.agent, {"likes": "zebras"})
    put(world.agent, {"friends": "Cy\nAnn Lee", "n": 2}, key="Ann Lee", subject="cust-bob")
    export = rights.exported(world.officer, rights.answer(world.officer, "access"))
    assert json.loads(export[hers["id"]]["text"]) == {"likes": "zebras"}

    restriction = rights.answer(world.officer, "restriction")
    assert values(world.agent) == values(world.agent, "cust-bob") == []
    assert put(world.agent, {"new": 1}, key="late")["status"] == "restricted"
    ok(rights.act(world.officer, restriction, "lift"))
    assert values(world.agent) == [{"likes": "zebras"}, {"new": 1}]

    rights.answer(world.officer, "erasure")
    assert values(world.agent) == []
    (bobs,) = ok(world.agent.post("/items/search", {"subject": "cust-bob"}))["results"]
    assert bobs["value"] == {"friends": "Cy\n[redacted]", "n": 2}
    assert values(world.agent, "cust-bob", namespace=["notes"], key=bobs["key"]) == [bobs["value"]]
    assert "Ann" not in str(list(world.workspace.records.values()))


def test_a_rectification_changes_what_the_store_serves(world):
    wrong = put(world.agent, {"city": "Leeds"})
    rights.answer(world.officer, "rectification", corrections={wrong["id"]: "Lives in York."})
    assert values(world.agent) == [{"text": "Lives in York."}]
