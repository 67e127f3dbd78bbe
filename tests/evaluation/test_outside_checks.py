import json
import re

import pytest

from governance.compliance.after_restore import reapply_ledger
from governance.evaluation.actions import check_keys
from memory.text.detectors import credentials
from mnemogate.urls import API
from tests.evaluation.support import check, requirement, review_page
from tests.support.tables import holding
from tests.support.world import SKILL, Caller, add, findings, ok, refusal

pytestmark = pytest.mark.one_database


def ci_for(world, name="tests"):
    return Caller(None, check_keys.issue_check_key(world.operator, name))


@pytest.fixture
def ci(world, rules):
    world.set_policy(required_outside_checks=["tests@rules"])
    return ci_for(world)


@pytest.fixture
def proposal(world, ci):
    return world.agent.propose("rules", changes=[add("- Be brief.")])


def post(ci, proposal, status="passed", **more):
    path = f"/ci/proposals/{proposal['id']}"
    body = {"status": status} | more
    return ci.post(
        f"{path}/checks", {"digest": more.get("digest") or ci.read(path)["digest"]} | body
    )


def test_it_waits_for_the_check_and_again_after_a_new_revision(world, ci, proposal):
    for is_last in (False, True):
        assert requirement(proposal)["detail"] == "Waiting for ci:tests"
        assert world.reviewer.decide(proposal).status_code == 409
        [waiting] = ci.read("/ci/proposals")["results"]
        assert (waiting["id"], waiting["revision"]) == (proposal["id"], proposal["revision"])
        ok(post(ci_for(world, "other"), proposal))
        assert requirement(world.agent.settled(proposal))["state"] == "pending"
        ok(post(ci, proposal))
        assert ci.read("/ci/proposals")["results"] == []
        assert world.agent.settled(proposal)["status"] == "pending"
        if not is_last:
            old = ci.read(f"/ci/proposals/{proposal['id']}")["digest"]
            body = {"base_version": 1, "rationale": "Again.", "changes": [add("- Be short.")]}
            ok(world.agent.post(f"/proposals/{proposal['id']}/revisions", body))
            proposal = world.agent.settled(proposal)
            assert "changed since" in refusal(post(ci, proposal, digest=old), 409)
    assert world.approve(proposal)["status"] == "applied"
    refusal(ci.get(f"/ci/proposals/{proposal['id']}"), 404)


def test_a_failure_blocks_until_ci_says_otherwise(world, ci, proposal):
    ok(post(ci, proposal, "failed", summary="<b>zanzibar</b>", url="https://ci.example.com/1"))
    ok(world.reviewer.post(f"/proposals/{proposal['id']}/recheck"))
    after = world.agent.settled(proposal)
    assert (after["status"], check(after, "ci:tests")["status"]) == ("blocked", "failed")
    assert "zanzibar" not in json.dumps(after)
    assert "&lt;b&gt;zanzibar" in review_page(world, proposal)
    ok(post(ci, proposal, "errored"))
    assert requirement(world.agent.settled(proposal))["state"] == "errored"
    ok(post(ci, proposal, "warned"))
    assert findings(world.agent.settled(proposal), "warn", "ci:tests")
    assert world.approve(proposal)["status"] == "applied"
    assert "CI (tests)" in world.admin.browser.get(world.url("activity")).text


def test_a_failure_stops_one_that_is_approved_but_not_yet_applied(world, ci, proposal):
    other = world.agent.propose("rules", changes=[add("- Smile.")])
    for each in (proposal, other):
        ok(post(ci, each))
    world.approve(other)
    assert ok(world.reviewer.decide(proposal))["status"] == "approved"
    ok(post(ci, proposal, "failed"))
    assert world.agent.settled(proposal)["status"] == "blocked"


def test_the_key_does_nothing_else_and_no_other_key_does_this(world, ci, proposal):
    for route in (route for route in API):
        path = "/" + re.sub("<[^>]+>", proposal["id"], str(route.pattern))
        for caller in [world.admin, world.agent] if path.startswith("/ci/") else [ci]:
            assert caller.get(path).status_code == caller.post(path).status_code == 401, path
    assert ci.get("/status").status_code == 401
    assert not holding(ci.key)
    assert credentials.find(ci.key)


def test_what_a_key_reaches(world, elsewhere, ci, proposal):
    files = {"SKILL.md": SKILL, "logo.png": {"base64": "iVBORw0KGgoAAAA="}}
    skill = world.agent.propose("track-parcel", kind="skill", files=files)
    assert requirement(skill)["state"] == "met"
    assert ci.read(f"/ci/proposals/{skill['id']}")["files"] == files
    world.set_policy(required_outside_checks=["tests"])
    block = world.agent.propose("human", kind="core", subject="ann", text="Likes tea.")
    assert requirement(block)["state"] == "met"
    for caller, hidden in [
        (ci, block),
        (ci_for(world, "tests@track-parcel"), proposal),
        (ci_for(elsewhere), proposal),
    ]:
        refusal(caller.get(f"/ci/proposals/{hidden['id']}"), 404)
        refusal(post(caller, hidden, digest="0"), 404)
        assert hidden["id"] not in caller.get("/ci/proposals").text
    refusal(post(ci, proposal, "pending"), 400)
    refusal(post(ci, proposal, url="javascript:alert(1)"), 400)


def test_a_revoked_key_stays_revoked_after_a_restore(world, ci):
    keys = world.workspace.check_keys
    world.admin.browser.post(world.url("check-key-revoke", keys.get().id))
    assert "revoked" in refusal(ci.get("/ci/proposals"), 401)
    keys.update(revoked_at=None)
    reapply_ledger()
    assert "revoked" in refusal(ci.get("/ci/proposals"), 401)
