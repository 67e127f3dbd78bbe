import pytest

from memory.documents.actions import limit_reviewer
from memory.workspaces.actions import agents, members
from tests.support.tables import nothing_stored
from tests.support.world import RULES, World, add, findings, ok, refusal, waivers


@pytest.fixture
def proposal(world, rules):
    return world.agent.propose("rules", changes=[add("- Be brief.")])


@pytest.fixture
def risky(world):
    return world.agent.propose("persona", kind="core", text="Be calm.")


@pytest.mark.parametrize("who", ["reviewer", "admin"])
def test_one_approval_applies_a_low_risk(world, proposal, who):
    response = getattr(world, who).decide(proposal, reason="Fine.")
    assert (response.status_code, response.json()["status"]) == (201, "applied")
    assert response.json()["applied_version"] == 2
    refusal(world.colleague.decide(proposal), 409)


def test_who_may_not_decide(world, proposal):
    for caller in (world.agent, world.viewer, world.officer):
        for decision in ("approve", "reject", "request_changes"):
            refusal(caller.decide(proposal, decision), 403)
    own = world.reviewer.propose("rules", changes=[add("- Mine.")])
    assert "author" in refusal(world.reviewer.decide(own), 403)


def test_high_risk_takes_two_different_people(world, risky):
    for reason in ("Once.", "Twice."):
        answer = ok(world.reviewer.decide(risky, reason=reason))
    assert answer["status"] == "pending"
    assert [each["reason"] for each in answer["decisions"]] == ["Twice."]
    assert answer["requirements"][-1]["detail"] == "1 of 2 approvals"
    assert ok(world.colleague.decide(risky))["status"] == "applied"


def test_a_solo_workspace_needs_one_person_who_may_be_the_author(db):
    solo = World(solo=True)
    for proposer, name in ((solo.agent, "theirs"), (solo.reviewer, "mine")):
        proposal = proposer.propose(name, kind="rulebook", text=RULES)
        assert ok(solo.reviewer.decide(proposal, waive=waivers(proposal)))["status"] == "applied"


def test_an_approval_stops_counting_when_its_reviewer_leaves(world, risky):
    ok(world.reviewer.decide(risky))
    members.remove_member(world.operator, world.reviewer.holder.user_id)
    assert ok(world.colleague.decide(risky))["status"] == "pending"


def test_each_warning_needs_its_own_waiver_and_reason(world, rules):
    changes = [add("- Ask ann.lee@acme-mail.com."), add("- Ask bob.lee@acme-mail.com.")]
    proposal = world.agent.propose("rules", changes=changes)
    one, two = (finding["id"] for finding in findings(proposal, "warn"))
    with nothing_stored():
        partly = world.reviewer.decide(proposal, waive={one: "Ours."})
        refusal(partly, 409)
        refusal(world.reviewer.decide(proposal, waive={one: "Ours.", two: " "}), 400)
        refusal(world.reviewer.decide(proposal, waive={"fnd_none": "Ours."}), 400)
    assert partly.json()["findings"] == [two]
    answer = ok(world.reviewer.decide(proposal, waive={one: "Ours.", two: "Ours."}))
    assert answer["status"] == "applied"


def test_nobody_waives_a_block(world, rules):
    world.set_policy(forbidden_patterns=["crypto"])
    proposal = world.agent.propose("rules", changes=[add("- Take crypto.")])
    waive = {findings(proposal, "block")[0]["id"]: "I insist."}
    assert "nobody may waive" in refusal(world.admin.decide(proposal, waive=waive), 409)


def test_unfinished_checks_and_stale_revisions_refuse(world, proposal):
    body = {"base_version": 1, "changes": [add("- Be long.")], "rationale": "Why."}
    revised = ok(world.agent.post(f"/proposals/{proposal['id']}/revisions", body))
    assert "still running" in refusal(world.reviewer.decide(revised), 409)
    world.agent.settled(revised)
    assert "revision 2" in refusal(world.reviewer.decide(proposal), 409)


def test_policy_can_keep_decisions_to_the_browser(world, proposal):
    world.set_policy(tokens_may_decide=False)
    assert "browser" in refusal(world.reviewer.decide(proposal), 403)
    form = {"decision": "approve", "revision": 1}
    world.reviewer.browser.post(world.url("proposal-decide", proposal["id"]), form)
    assert world.agent.settled(proposal)["status"] == "applied"


def test_a_suspended_agents_proposal_waits(world, proposal):
    agents.suspend(world.reviewer.actor, "support", "It misbehaves.")
    assert "suspended" in refusal(world.reviewer.decide(proposal), 409)
    assert "suspended" in refusal(world.agent.get("/documents"), 403)


def test_a_limited_reviewer_decides_on_their_documents_only(world, proposal, risky):
    limit_reviewer(world.operator, world.reviewer.holder.user_id, ["rules"])
    assert [each["id"] for each in world.reviewer.read("/proposals?status=open")["results"]] == [
        proposal["id"]
    ]
    refusal(world.reviewer.decide(risky), 404)
    assert ok(world.reviewer.decide(proposal))["status"] == "applied"
