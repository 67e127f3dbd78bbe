import pytest

from tests.queue.support import adding, page_of, status, waiting
from tests.support.world import add, edited, entry_with, findings, ok


@pytest.fixture
def pair(world, rules):
    texts = "- Always thank the customer for waiting.", "- Thank customers for waiting."
    return [adding(world, text) for text in texts]


def test_paraphrases_are_one_item_and_approving_one_closes_the_other(world, pair):
    first, second = pair
    assert [each["code"] for each in findings(second, "note", "duplicate")] == ["grouped"]
    assert waiting(world, world.reviewer) == [first["id"]]
    assert "Thank customers for waiting." in page_of(world, world.reviewer, first).text
    ok(world.reviewer.decide(second))
    closed = world.agent.settled(first)
    assert closed["status"] == "rejected"
    assert "chose another" in closed["detail"]


def test_a_reviewer_can_keep_the_other(world, pair):
    ok(world.reviewer.decide(pair[0], close=[]))
    assert waiting(world, world.reviewer) == [pair[1]["id"]]


def test_rejecting_one_brings_the_next_forward(world, pair):
    ok(world.reviewer.decide(pair[0], "reject"))
    assert waiting(world, world.reviewer) == [pair[1]["id"]]


def test_only_its_own_group_can_be_closed(world, pair):
    other = adding(world, "- Spell out dates.")
    ok(world.reviewer.decide(pair[0], close=[other["id"]]))
    assert status(world, other) == "pending"


def test_nothing_closes_until_the_choice_applies_and_a_revision_leaves_the_group(world, pair):
    world.set_policy(approvals_low=2)
    ok(world.reviewer.decide(pair[0]))
    assert status(world, pair[1]) == "pending"
    body = {"base_version": 1, "rationale": "Other.", "changes": [add("- Spell out dates.")]}
    ok(world.agent.post(f"/proposals/{pair[1]['id']}/revisions", body))
    ok(world.colleague.decide(pair[0]))
    assert [status(world, each) for each in pair] == ["applied", "pending"]


@pytest.mark.parametrize(("is_closed", "outcome"), [(False, "conflicted"), (True, "rejected")])
def test_rewrites_of_one_entry_are_grouped(world, rules, is_closed, outcome):
    texts = "- Greet the customer warmly, by name.", "- Greet the customer by name, and smile."
    first, second = (edited(world.agent, rules, "Greet", text) for text in texts)
    assert world.agent.settled(first)["group"] == second["group"] is not None
    ok(world.reviewer.decide(first, **{"close": [second["id"]]} if is_closed else {}))
    assert status(world, second) == outcome


def test_other_numbers_on_one_entry_stay_apart(world, rules):
    for amount in (60, 70):
        text = f"- Refund up to ${amount} without asking anyone."
        assert edited(world.agent, rules, "Refund", text)["group"] is None


def test_adding_what_is_there_gets_a_warning(world, rules):
    again = adding(world, "- Greet the customer by name.")
    [warning] = findings(again, "warn", "duplicate")
    assert warning["related"] == entry_with(rules, "Greet")


def test_a_paraphrase_of_what_was_rejected_gets_the_reason(world, rules):
    first = adding(world, "- Always thank the customer for waiting.")
    ok(world.reviewer.decide(first, "reject", reason="It sounds canned."))
    again = adding(world, "- Thank customers for waiting.")
    [note] = findings(again, "note", "duplicate")
    assert (again["group"], note["message"].endswith("It sounds canned.")) == (None, True)
