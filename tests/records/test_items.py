import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.records import item_keys
from memory.records.filters import holds
from memory.records.item_fields import Fields
from tests.compliance import support as rights
from tests.generated.depth import examples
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


def put_many(caller, count, subject="cust-ann"):
    items = [
        {"namespace": ["n", str(n % 3)], "key": str(n), "value": {"n": n, "says": "likes tea"}}
        for n in range(count)
    ]
    ok(caller.post("/items", {"items": items, "subject": subject}))


def test_a_page_is_that_part_of_the_whole_list_and_reads_only_its_own_rows(world, monkeypatch):
    put_many(world.agent, 60)
    whole = values(world.agent)
    assert [each["n"] for each in whole] == sorted(range(60), key=lambda n: n % 3)
    read = []
    monkeypatch.setattr(item_keys, "value_in", lambda text: read.append(text) or json.loads(text))
    assert values(world.agent, offset=18, limit=4) == whole[18:22]
    late = values(world.agent, namespace=["n", "2"], filter={"n": {"$gt": 50}}, limit=2)
    assert [each["n"] for each in late] == [53, 56]
    assert values(world.agent, without=[["n", "0"], ["n", "1"]], limit=1) == [whole[40]]
    assert values(world.agent, filter={"n": -1}) == values(world.agent, limit=0) == []
    assert len(read) == 7


def test_the_pages_of_a_query_neither_overlap_nor_miss_an_item(world):
    put_many(world.agent, 12)
    pages = [values(world.agent, query="tea", offset=at, limit=4) for at in (0, 4, 8)]
    assert sorted(each["n"] for page in pages for each in page) == list(range(12))


def test_a_filter_follows_each_change_and_never_shows_a_hidden_shared_item(world):
    ok(records.act(world.reviewer, "release", put(world.agent, {"n": 1}, subject=None)))
    assert values(world.agent, filter={"n": 1}) == [{"n": 1}]
    put(world.agent, {"n": 2})
    assert values(world.agent, filter={"n": 1}) == []
    put(world.agent, {"n": 3})
    assert values(world.agent, filter={"n": {"$gt": 1}}) == [{"n": 3}]
    put(world.agent, None)
    assert values(world.agent) == [{"n": 1}]


def test_a_query_ranks_within_a_prefix_whatever_matches_better_outside_it(world):
    put_many(world.agent, 30)
    put(world.agent, {"a": "owns a bicycle"}, key="1")
    put(world.agent, best := {"a": "was seen once with a cup of tea in the rain"}, key="2")
    assert values(world.agent, namespace=["notes"], query="likes tea", limit=1) == [best]


_NAMES = st.sampled_from(["a", "b", "0"])
_PLAIN = st.sampled_from([None, True, False, 0, 1, 1.0, -1, -2, 2.5, "", "1", "a", "object"])


def _nested(leaves):
    return st.recursive(
        leaves,
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_NAMES, inner),
        max_leaves=3,
    )


_OPERATORS = st.dictionaries(st.sampled_from(["$eq", "$ne"]), _nested(_PLAIN), min_size=1) | (
    st.dictionaries(st.sampled_from(["$gt", "$gte", "$lt", "$lte"]), st.integers(-1, 2), min_size=1)
)


@examples(60)
@given(
    st.lists(st.dictionaries(_NAMES, _nested(_PLAIN)), max_size=6),
    st.dictionaries(_NAMES, _nested(_PLAIN | _OPERATORS), max_size=2),
)
def test_the_index_filters_as_each_value_would_be_filtered(stored, wanted):
    fields = Fields()
    fields.extend(stored[:2])
    fields.extend(stored[2:])
    for each in (wanted, *stored):
        assert fields.holding(each).tolist() == [holds(value, each) for value in stored]
