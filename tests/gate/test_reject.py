"""Rejecting, and requesting changes."""

import pytest

from tests.support.world import RULES, add, ok, refusal


@pytest.fixture
def proposal(world, rules):
    return world.agent.propose("rules", changes=[add("- Be brief.")])


@pytest.fixture
def objected(world, proposal):
    """Revised after an objection, and then approved by someone else."""
    ok(world.reviewer.decide(proposal, "request_changes", reason="How brief?"))
    body = {"base_version": 1, "changes": [add("- Use ten words.")], "rationale": "Exact."}
    revised = world.agent.settled(
        ok(world.agent.post(f"/proposals/{proposal['id']}/revisions", body))
    )
    return ok(world.colleague.decide(revised))


def lift(caller, proposal):
    return caller.post(
        f"/proposals/{proposal['id']}/decisions/{proposal['decisions'][0]['id']}/lift"
    )


def test_a_rejection_is_final_and_the_agent_reads_why(world, proposal):
    ok(world.reviewer.decide(proposal, "reject", reason="Too vague."))
    seen = world.agent.settled(proposal)
    assert (seen["status"], seen["decisions"][0]["reason"]) == ("rejected", "Too vague.")
    refusal(world.colleague.decide(proposal), 409)
    assert world.agent.read("/documents/rules")["text"] == RULES


def test_a_blocked_proposal_can_be_rejected(world, rules):
    blocked = world.agent.propose("rules", changes=[add("```", after=None)])
    assert blocked["status"] == "blocked"
    assert ok(world.reviewer.decide(blocked, "reject"))["status"] == "rejected"


def test_requested_changes_stop_approval(world, proposal):
    assert ok(world.reviewer.decide(proposal, "request_changes"))["status"] == "changes_requested"
    refusal(world.colleague.decide(proposal), 409)


def test_an_objection_outlasts_a_revision_until_its_reviewer_approves(world, objected):
    assert objected["status"] == "pending"
    assert ok(world.reviewer.decide(objected))["status"] == "applied"


def test_only_its_reviewer_or_an_admin_lifts_an_objection(world, objected):
    for caller in (world.agent, world.colleague):
        refusal(lift(caller, objected), 403)
    assert ok(lift(world.admin, objected))["status"] == "applied"


def test_a_token_that_may_not_decide_lifts_no_objection(world, objected):
    world.set_policy(tokens_may_decide=False)
    assert "browser" in refusal(lift(world.admin, objected), 403)


def test_comments_are_for_people(world, proposal):
    path = f"/proposals/{proposal['id']}"
    assert world.reviewer.post(f"{path}/comments", {"text": "Between us."}).status_code == 201
    for caller in (world.agent, world.viewer):
        refusal(caller.post(f"{path}/comments", {"text": "Hello."}), 403)
    assert b"Between us" not in world.agent.get(path).content


def test_a_sole_objector_may_approve_after_all(world, rules):
    proposal = world.agent.propose("rules", changes=[add("- Spell out dates.")])
    ok(world.reviewer.decide(proposal, "request_changes", reason="Why?"))
    assert world.colleague.decide(proposal).status_code == 409
    assert ok(world.reviewer.decide(proposal))["status"] == "applied"
