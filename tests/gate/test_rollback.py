import pytest

from tests.support.world import RULES, edited, entry_with, ok, refusal


def roll_back(caller, version=1):
    return caller.post("/documents/rules/rollback", {"version": version, "rationale": "Worse."})


@pytest.fixture
def changed(world, rules):
    text = RULES.replace("$50", "$500").replace("- Greet the customer by name.\n", "") + "\nMore.\n"
    world.approve(world.agent.propose("rules", text=text))
    return rules


def test_a_rollback_is_a_proposal_that_makes_a_new_version(world, changed):
    response = roll_back(world.reviewer)
    assert response.status_code == 201
    assert world.agent.read("/documents/rules")["version"] == 2
    refusal(world.reviewer.decide(world.reviewer.settled(response.json())), 403)
    assert world.approve(response.json())["applied_version"] == 3
    after = world.agent.read("/documents/rules")
    assert (after["text"], after["entries"]) == (RULES, changed["entries"])


def test_what_cannot_be_rolled_back(world, changed):
    for caller in (world.agent, world.viewer):
        refusal(roll_back(caller), 403)
    assert "same" in refusal(roll_back(world.reviewer, 2), 400)
    refusal(roll_back(world.reviewer, 3), 404)


def test_a_revoked_entry_comes_back_only_as_a_new_one_with_its_earlier_words(world, changed):
    body = {"entry": entry_with(changed, "Refund"), "reason": "Abused."}
    ok(world.reviewer.post("/documents/rules/revoke", body))
    assert world.approve(ok(roll_back(world.reviewer)))["status"] == "applied"
    after = world.agent.read("/documents/rules")
    assert after["text"] == RULES
    assert entry_with(after, "Refund") != body["entry"]


def test_a_revocation_overtakes_a_waiting_rollback(world, changed):
    proposal = world.reviewer.settled(ok(roll_back(world.reviewer)))
    body = {"entry": entry_with(changed, "Greet"), "reason": "Wrong."}
    ok(world.reviewer.post("/documents/rules/revoke", body))
    assert world.approve(proposal)["status"] == "conflicted"


def test_it_keeps_what_was_approved_while_it_waited(world, changed):
    proposal = ok(roll_back(world.reviewer))
    live = world.agent.read("/documents/rules")
    world.approve(edited(world.agent, live, "tracking", "- Give the link."))
    assert world.approve(proposal)["status"] == "applied"
    assert "- Give the link." in world.agent.read("/documents/rules")["text"]
