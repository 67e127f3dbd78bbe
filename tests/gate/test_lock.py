import pytest

from tests.support.world import (
    RULES,
    add,
    edited,
    entry_with,
    findings,
    ok,
    refusal,
    replace,
    waivers,
)


def lock(caller, document, **body):
    return caller.post("/documents/rules/lock", {"entry": entry_with(document, "Never")} | body)


def test_only_an_admin_locks(world, rules):
    for caller in (world.agent, world.reviewer):
        refusal(lock(caller, rules), 403)
    ok(lock(world.admin, rules))
    entries = world.agent.read("/documents/rules")["entries"]
    assert [each["id"] for each in entries if each["locked"]] == [entry_with(rules, "Never")]


def test_an_agent_cannot_touch_a_locked_entry_in_any_way(world, rules):
    ok(lock(world.admin, rules))
    entry = entry_with(rules, "Never")
    for content in (
        {"changes": [replace(rules, "Never", "- Share freely.")]},
        {"changes": [{"op": "remove", "entry": entry}]},
        {"changes": [{"op": "move", "entry": entry, "after": None}]},
        {"text": RULES.replace("Never", "Always")},
    ):
        proposal = world.agent.propose("rules", **content)
        assert proposal["status"] == "blocked"
        assert findings(proposal, "block", "locked-entries")[0]["entry"] == entry
    beside = world.agent.propose("rules", changes=[add("- Be brief.", after=entry)])
    assert beside["status"] == "pending"


def test_a_person_may_at_high_risk(world, rules):
    ok(lock(world.admin, rules))
    proposal = edited(world.reviewer, rules, "Never", "- Never share an order.")
    assert (proposal["status"], proposal["risk"]) == ("pending", "high")


@pytest.mark.parametrize("approved", [False, True])
def test_a_lock_catches_proposals_on_their_way(world, rules, approved):
    proposal = edited(world.agent, rules, "Never", "- Share freely.")
    if approved:
        world.approve(world.agent.propose("rules", changes=[add("- Be brief.")]))
        assert ok(world.reviewer.decide(proposal, waive=waivers(proposal)))["status"] == "approved"
    ok(lock(world.admin, rules))
    assert world.agent.settled(proposal)["status"] == "blocked"
    ok(lock(world.admin, rules, locked=False))
    assert world.agent.settled(proposal)["status"] == "pending"
