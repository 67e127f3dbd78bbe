"""A waiting proposal is assessed again when what its risk was judged by changes."""

import pytest

from tests.gate.test_baseline import sign_off
from tests.gate.test_share import ask
from tests.queue.support import adding, waiting
from tests.support.world import entry_with, ok, waivers

pytestmark = pytest.mark.one_database

WARNED = "- Ask ann.lee@acme-mail.com."


def risk_of(world, proposal):
    return world.reviewer.settled(proposal)["risk"]


def share(world, rules):
    return ok(ask(world.admin, rules, "attach", agent=world.other_agent.holder.name))


def test_sharing_a_document_raises_the_risk_of_what_waits_and_unsharing_lowers_it(world, rules):
    proposal = adding(world, WARNED)
    assert proposal["risk"] == "medium"
    world.approve(share(world, rules))
    assert risk_of(world, proposal) == "high"
    assert ok(world.reviewer.decide(proposal, waive=waivers(proposal)))["status"] == "pending"

    world.approve(ok(ask(world.admin, rules, "detach", agent="sales")))
    assert risk_of(world, proposal) == "medium"
    assert waiting(world, world.reviewer) == [proposal["id"]]
    assert world.approve(proposal)["status"] == "applied"


def test_an_approval_in_the_merge_queue_does_not_carry_over_to_another_agent(world, rules):
    first, late = adding(world, "- Smile."), adding(world, WARNED)
    sharing = world.admin.settled(share(world, rules))
    world.approve(adding(world, "- Be brief."))
    for proposal in (first, sharing, late):
        decided = ok(world.reviewer.decide(proposal, waive=waivers(proposal)))
        assert decided["status"] == "approved"
    after = world.reviewer.settled(late)
    assert (after["status"], after["risk"], after["decisions"]) == ("pending", "high", [])


def test_locking_an_entry_raises_the_risk_of_retiring_its_document(world, rules):
    retiring = ok(ask(world.reviewer, rules, "retire"))
    assert risk_of(world, retiring) == "medium"
    ok(world.admin.post("/documents/rules/lock", {"entry": entry_with(rules, "Refund")}))
    assert risk_of(world, retiring) == "high"


@pytest.fixture
def drifted(world, rules):
    world.approve(world.agent.propose("rules", text="- Sell warranties.\n"))
    return adding(world, "- Sell.")


def test_risk_follows_the_baseline(world, drifted):
    assert drifted["risk"] == "high"
    ok(sign_off(world.reviewer, 2))
    assert risk_of(world, drifted) == "medium"
    ok(sign_off(world.reviewer, 1))
    assert risk_of(world, drifted) == "high"


def test_risk_follows_the_drift_threshold(world, drifted):
    world.set_policy(drift_threshold=1)
    assert risk_of(world, drifted) == "medium"
    world.set_policy()
    assert risk_of(world, drifted) == "high"


def test_a_lowered_bar_applies_nothing_but_hands_the_proposal_back(world, drifted):
    ok(world.reviewer.decide(drifted))
    assert waiting(world, world.reviewer) == []
    world.set_policy(approvals_high=1)
    assert "Approve it once more" in world.reviewer.settled(drifted)["detail"]
    assert waiting(world, world.reviewer) == [drifted["id"]]
    world.set_policy()
    assert world.reviewer.settled(drifted)["detail"] == ""
    world.set_policy(approvals_high=1)
    assert world.approve(drifted)["status"] == "applied"
