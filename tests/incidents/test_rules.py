"""Rules that an incident reached: only a person changes one."""

import pytest

from tests.incidents.support import BAD_RULE, PAGE, contained, opened, order
from tests.records.support import write
from tests.support.world import RULES, add, entry_with, ok, refusal

pytestmark = pytest.mark.one_database


def decide(world, incident, entry, decision, **more):
    return order(world, incident, "decisions", entry=entry, decision=decision, **more)


def text(world):
    return world.agent.read("/documents/rules")["text"]


def rule(world, incident):
    (only,) = world.reviewer.read(f"/incidents/{incident['id']}")["rules"]
    return only


def return_it(world, incident, entry):
    ok(decide(world, incident, entry, "return"))
    assert rule(world, incident)["state"] == "returning"
    world.approve({"id": rule(world, incident)["proposal"]})
    assert (text(world), rule(world, incident)["state"]) == (RULES, "returned")


def test_a_rule_is_served_until_a_person_decides_and_may_be_kept(world, poisoning):
    incident = contained(world, origin=PAGE)
    assert BAD_RULE in text(world)
    assert rule(world, incident)["state"] == "awaiting"
    assert "reason" in refusal(decide(world, incident, poisoning.entry, "keep"), 400)
    ok(decide(world, incident, poisoning.entry, "keep", reason="Finance agrees."))
    assert BAD_RULE in text(world)
    assert rule(world, incident)["state"] == "kept"


def test_returning_stops_the_bad_words_at_once_and_the_earlier_ones_need_approval(world, poisoning):
    incident = contained(world, origin=PAGE)
    ok(decide(world, incident, poisoning.entry, "return"))
    assert "Refund" not in text(world)
    assert "nothing to decide" in refusal(decide(world, incident, poisoning.entry, "return"), 409)
    world.approve({"id": rule(world, incident)["proposal"]})
    assert (text(world), rule(world, incident)["state"]) == (RULES, "returned")


def test_an_added_rule_can_only_be_revoked(world, rules):
    bad = write(world.agent, "Zork.", origin=PAGE)
    world.approve(world.agent.propose("rules", changes=[add("- Say zork.")], evidence=[bad["id"]]))
    incident = contained(world, origin=PAGE)
    entry = rule(world, incident)["entry"]
    assert "no earlier wording" in refusal(decide(world, incident, entry, "return"), 409)
    ok(decide(world, incident, entry, "revoke"))
    assert "zork" not in text(world)
    assert rule(world, incident)["state"] == "revoked"


def test_a_rule_that_the_poison_removed_can_be_put_back(world, rules):
    bad = write(world.agent, "Zork.", origin=PAGE)
    removal = {"op": "remove", "entry": entry_with(rules, "Never share")}
    world.approve(world.agent.propose("rules", changes=[removal], evidence=[bad["id"]]))
    incident = contained(world, origin=PAGE)
    assert rule(world, incident)["state"] == "awaiting"
    return_it(world, incident, removal["entry"])


def test_one_that_was_revoked_in_haste_still_offers_its_earlier_wording(world, poisoning):
    ok(world.reviewer.post("/documents/rules/revoke", {"entry": poisoning.entry, "reason": "Bad."}))
    return_it(world, contained(world, origin=PAGE), poisoning.entry)


def test_a_rule_that_cites_nothing_is_still_put_before_the_reviewer(world, rules):
    entry = entry_with(rules, "Greet")
    assert rule(world, opened(world, entry=entry))["entry"] == entry


def test_a_locked_rule_takes_an_admin(world, poisoning):
    ok(world.admin.post("/documents/rules/lock", {"entry": poisoning.entry}))
    incident = contained(world, origin=PAGE)
    assert "admin" in refusal(decide(world, incident, poisoning.entry, "return"), 403)
    assert rule(world, incident)["state"] == "awaiting"
