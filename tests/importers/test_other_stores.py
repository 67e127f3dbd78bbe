"""What other stores write: their dead rows, their owners, and their own formats."""

from datetime import UTC, datetime

import pytest

from tests.importers.support import lines, memory, read, stored
from tests.support.tables import holding
from tests.support.world import ok
from tests.text.samples import TOKEN

PAST, FUTURE = "2020-01-01T00:00:00Z", datetime(2999, 1, 1, tzinfo=UTC)
ENTITY = {"name": "Ada", "entityType": "person"}


def texts(haul):
    return [row.text for row in haul.rows]


def in_each_form(marks):
    """A row with these fields, as a list, mem0, nested metadata and a table would have it."""
    yield read("a.json", [{"content": "Tea"} | marks])
    yield read("a.json", {"results": [memory(1, None) | marks]})
    yield read("a.jsonl", lines({"fact": "Tea", "metadata": marks}))
    yield read("a.jsonl", lines(ENTITY | marks))
    for start in ("", "metadata."):
        titles = ",".join(start + name for name in marks)
        yield read("a.csv", f"text,{titles}\nTea,{','.join(map(str, marks.values()))}\n")


@pytest.mark.parametrize(
    ("marks", "state"),
    [
        ({"invalid_at": PAST}, "invalid"),
        ({"InvalidAt": "last spring"}, "invalid"),
        ({"expired_at": PAST, "invalid_at": FUTURE.isoformat()}, "expired"),
        ({"isForgotten": True}, "forgotten"),
        ({"event": "DELETE"}, "deleted"),
        ({"is_deleted": 1, "status": "active"}, "deleted"),
        ({"Deleted": "yes"}, "deleted"),
        ({"deleted": PAST}, "deleted"),
        ({"deletedAt": 1577836800, "status": "active"}, "deleted"),
        ({"is-latest": False}, "superseded"),
        ({"IS_ACTIVE": "f"}, "inactive"),
        ({"state": "active", "status": "SOFT_DELETED"}, "deleted"),
        ({"supersededBy": "m2"}, "superseded"),
    ],
)
def test_a_dead_row_is_skipped_and_named(marks, state):
    for haul in in_each_form(marks):
        assert (haul.rows, [why for _, why in haul.left_out]) == (
            [],
            [f"The file marks it as {state}."],
        )


@pytest.mark.parametrize(
    ("marks", "until"),
    [
        ({"is_deleted": False, "isForgotten": 0, "isLatest": True, "event": "ADD"}, None),
        ({"invalid_at": None, "deleted_at": "0001-01-01T00:00:00Z", "expired_at": 0}, None),
        ({"state": "active", "archived_at": PAST, "valid_to": "9999-12-31"}, None),
        ({"invalid_at": FUTURE.isoformat()}, FUTURE),
        ({"forgetAfter": FUTURE.isoformat(), "expires_at": "3000-01-01"}, FUTURE),
        ({"validUntil": PAST}, datetime.fromisoformat(PAST)),
    ],
)
def test_a_row_that_is_not_marked_lives_until_it_expires(marks, until):
    for haul in in_each_form(marks):
        assert [row.expires_at for row in haul.rows] == [until]


def test_a_log_gives_only_what_became_of_each_memory():
    def change(memory_id, event, text, day):
        when = f"2025-01-{day:02}"
        return {"memory_id": memory_id, "event": event, "new_memory": text, "created_at": when}

    log = [change(1, "DELETE", None, 5), change(1, "ADD", "Smokes", 1)]
    log += [change(2, "ADD", "In Oslo", 2), change(2, "UPDATE", "In Rome", 3)]
    haul = read("history.json", log)
    assert (texts(haul), len(haul.left_out), haul.unreadable) == (["In Rome"], 3, [])


def test_a_fact_is_dated_from_when_it_became_true():
    edge = {"fact": "Tea", "created_at": "2025-06-01", "valid_at": "Fri Mar 14 10:00:00 2023"}
    rows = [edge, {"fact": "Jam", "time": "10:00", "metadata": {"createdAt": "2024-02-03"}}]
    assert [row.occurred_at.year for row in read("a.json", {"edges": rows}).rows] == [2023, 2024]


@pytest.mark.parametrize("name", ["agentId", "agent_id", "Agent ID", "agent", "assistant_id"])
def test_only_the_chosen_agents_rows_are_taken(name):
    def taken(file, content):
        return [(row.text[-1], row.subject) for row in read(file, content, from_agent="a").rows]

    owners = [{name: agent, "userId": f"of-{agent}"} for agent in "ab"]
    for rows in (
        [{"content": "x"} | each for each in owners],
        [{"id": 1, "memory": "x"} | each for each in owners],
        [{"text": "x", "metadata": each} for each in owners],
        [{"text": "x", name: {"id": e[name]}, "user": {"id": e["userId"]}} for e in owners],
        [{"results": [{"id": 1, "memory": "x"}], "scope": each} for each in owners],
        [ENTITY | {"observations": ["x"]} | each for each in owners],
    ):
        assert taken("a.jsonl", lines(*rows)) == [("x", "of-a")]
    assert taken("a.csv", f"text,{name},userId\nx,a,of-a\ny,b,of-b\n") == [("x", "of-a")]
    assert taken("a.json", {name: "b", "memories": [{"text": "x"}]}) == []


def test_relations_and_a_mistyped_agent_do_not_slip_through():
    relations = [{"source": "ann", "relationship": "likes", "target": "tea"}]
    reply = {"results": [memory(1, agent_id="a"), memory(2, agent_id="b")], "relations": relations}
    assert texts(read("m.json", reply, from_agent="a")) == ["Likes tea number 1"]
    assert "are: 'a', 'b'" in read("m.json", reply, from_agent="A").warnings[0]
    assert "several agents" in read("a.csv", "text,agent\nx,a\ny,b\n").warnings[0]


def test_a_skillbook_of_the_second_version():
    skill = {"section": "context", "active": True, "helpful_count": 1, "harmful_count": 2}
    skills = {
        "c-1": skill | {"issue": "Units differ", "insight": "Convert first"},
        "c-2": skill | {"issue": "Old", "insight": "Gone", "active": False},
        "h-3": skill | {"section": "harness", "issue": "The tool times out", "insight": None},
    }
    haul = read("book.json", {"schema_version": "2", "skills": skills, "sections": {}})
    assert haul.blocks[0].found.text == (
        "## context\n\n- [c-1] helpful=1 harmful=2 :: Issue: Units differ\n"
        "  Insight: Convert first\n\n"
        "## harness\n\n- [h-3] helpful=1 harmful=2 :: The tool times out\n"
    )
    assert haul.left_out == [("book.json, skill 'c-2'", "The file marks it as inactive.")]


def test_a_store_s_items_are_read_back_as_items_of_their_own_subjects(world, bring):
    def item(user, value):
        dates = {"created_at": "2024-01-01T00:00:00+00:00", "updated_at": "2025-02-03T00:00:00Z"}
        return {"namespace": ["memories", user], "key": "a/b", "value": value} | dates

    dump = {"items": [item("ann", {"likes": ["tea"], "old": f"a\n{TOKEN}"}), item("bob", {"n": 1})]}
    assert "--subject-at" in bring("store.json", dump, "--dry-run")["warnings"][0]
    assert bring("store.json", dump, "--subject-at", "2")["records"] == 2
    [found] = ok(world.agent.post("/items/search", {"subject": "bob"}))["results"]
    assert (found["namespace"], found["key"], found["value"]) == (
        ["memories", "bob"],
        "a/b",
        {"n": 1},
    )
    assert found["created_at"].startswith("2024-01-01")
    assert [when.year for when in stored("occurred_at")] == [2025, 2025]
    assert holding(TOKEN) == set()
    assert bring("store.json", dump, "--subject-at", "2")["records"] == 0


def test_a_store_s_table_and_a_lone_item_are_read_too():
    table = 'prefix,key,value\nnotes.ann,k,"{""a"": 1}"\n'
    lone = {"namespace": ["notes", "ann"], "key": "k", "value": {"a": 1}}
    for haul in (read("store.csv", table), read("a.json", lone), read("a.json", [lone])):
        assert [(row.key, row.text) for row in haul.rows] == [("store:notes/ann/k", '{"a": 1}')]


def test_an_undated_value_does_not_displace_a_dated_one(bring):
    answer = bring("a.csv", "user,key,text,date\nann,city,Oslo,2026-05-01\nann,city,Bergen,N/A\n")
    assert (answer["records"], "has no date" in answer["skipped"][0]["why"]) == (1, True)
