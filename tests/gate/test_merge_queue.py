import random

import pytest

from memory.jobs.runner import drain
from tests.support.world import RULES, add, edited, entry_with, findings, ok, replace, waivers


def numbered(days):
    return "".join(f"- Parcels to zone {n} arrive within {days} days.\n" for n in range(50))


@pytest.mark.one_database
def test_fifty_proposals_on_one_version_apply_in_any_order(world):
    live = world.document(text=numbered("four"))
    proposals = [
        edited(world.agent, live, f"zone {n} ", line)
        for n, line in enumerate(numbered("five").splitlines())
    ]
    random.Random(0).shuffle(proposals)
    for n, proposal in enumerate(proposals):
        decided = ok(world.reviewer.decide(proposal, waive=waivers(proposal)))
        assert decided["status"] in ("applied", "approved")
        if n < 10:  # the rest pile up in the queue
            drain()
    assert [world.agent.settled(each)["applied_version"] for each in proposals] == [*range(2, 52)]
    after = world.agent.read("/documents/rules")
    assert after["text"] == numbered("five")
    assert [each["id"] for each in after["entries"]] == [each["id"] for each in live["entries"]]


@pytest.mark.parametrize("both_approved", [False, True])
def test_two_on_one_entry_give_one_applied_and_one_conflicted(world, rules, both_approved):
    first, second = (edited(world.agent, rules, "Refund", f"- Refund ${n}.") for n in (60, 70))
    if both_approved:
        world.approve(world.agent.propose("rules", changes=[add("- Be brief.")]))
    ok(world.reviewer.decide(first, waive=waivers(first)))
    if both_approved:
        assert ok(world.reviewer.decide(second, waive=waivers(second)))["status"] == "approved"
    statuses = [world.agent.settled(each)["status"] for each in (first, second)]
    assert statuses == ["applied", "conflicted"]
    assert "$70" not in world.agent.read("/documents/rules")["text"]


def test_an_anchor_may_change_but_not_go(world, rules):
    greet, refund = entry_with(rules, "Greet"), entry_with(rules, "Refund")
    kept, lost = (
        world.agent.propose("rules", changes=[add("- Smile.", after=each)])
        for each in (greet, refund)
    )
    changes = [replace(rules, "Greet", "- Say hello."), {"op": "remove", "entry": refund}]
    world.approve(world.agent.propose("rules", changes=changes))
    assert world.agent.settled(lost)["status"] == "conflicted"
    assert world.approve(kept)["status"] == "applied"
    assert "- Say hello.\n- Smile.\n" in world.agent.read("/documents/rules")["text"]


def test_a_whole_text_on_an_old_version_undoes_nothing(world, rules):
    world.approve(edited(world.agent, rules, "Refund", "- Refund up to $60."))
    late = world.agent.propose("rules", base_version=1, text=RULES.replace("by name", "warmly"))
    world.approve(late)
    text = world.agent.read("/documents/rules")["text"]
    assert "$60" in text
    assert "warmly" in text
    assert edited(world.agent, rules, "Refund", "- Never refund.")["status"] == "conflicted"


def test_a_block_on_the_merged_result_stops_it(world):
    world.set_policy(core_characters=100, approvals_high=1)
    world.document("persona", "core", text="Be calm.\n")
    first, second = (world.agent.propose("persona", changes=[add(c * 60)]) for c in "ab")
    world.approve(first)
    assert ok(world.reviewer.decide(second))["status"] == "approved"
    after = world.agent.settled(second)
    assert (after["status"], after["decisions"]) == ("blocked", [])


def test_a_new_warning_on_the_merged_result_goes_back_to_a_reviewer(world):
    world.set_policy(approvals_high=1)
    live = world.document(text="- Alpha\n- Omega\n")
    first, second = (
        world.agent.propose("rules", changes=[{"op": "remove", "entry": each["id"]}])
        for each in live["entries"]
    )
    world.approve(first)
    ok(world.reviewer.decide(second))
    after = world.agent.settled(second)
    assert (after["status"], after["decisions"]) == ("pending", [])
    assert [each["code"] for each in findings(after, "warn")] == ["emptied"]
    assert world.approve(after)["status"] == "applied"


def test_approvals_and_waivers_stand_when_nothing_new_is_found(world, rules):
    proposal = world.agent.propose("rules", changes=[add("- Ask ann.lee@acme-mail.com.")])
    world.approve(edited(world.agent, rules, "Greet", "- Say hello."))
    ok(world.reviewer.decide(proposal, waive={findings(proposal, "warn")[0]["id"]: "Ours."}))
    assert world.agent.settled(proposal)["status"] == "applied"


def test_a_policy_that_changed_since_the_checks_is_enforced(world, rules):
    proposal = world.agent.propose("rules", changes=[add("- Take crypto.")])
    world.set_policy(forbidden_patterns=["crypto"])
    assert world.approve(proposal)["status"] == "blocked"


def test_the_line_moves_on_when_its_first_is_withdrawn(world, rules):
    first, second, third = (world.agent.propose("rules", changes=[add(f"- {c}")]) for c in "ABC")
    for proposal in (first, second, third):
        ok(world.reviewer.decide(proposal))
    ok(world.agent.post(f"/proposals/{second['id']}/withdraw"))
    assert world.agent.settled(third)["applied_version"] == 3
