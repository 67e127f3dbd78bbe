"""Promise 1: nothing enters a document without a person's approval."""

import pytest
from django.test import Client

from governance.proposals.actions.decide import decide
from governance.proposals.models import Verdict
from governance.verifiers.drift import GoalDrift
from governance.verifiers.secrets import Secrets
from memory.errors import Forbidden
from memory.jobs.registry import ROUTINES
from memory.workspaces.actors import Actor, Via
from memory.workspaces.models import Workspace
from tests.gate.commands import run_import
from tests.support.world import RULES, World, add, ok, refusal

APPROVE = {"decision": "approve", "revision": 1}


def propose(world):
    return world.agent.propose("rules", changes=[add("- Be brief.")])


def assert_unchanged(world):
    assert world.agent.read("/documents/rules")["text"] == RULES


def fail(*_):
    raise RuntimeError("Broken.")


def test_nothing_enters_by_an_agents_key(world, rules):
    proposal = propose(world)
    refusal(world.agent.decide(proposal), 403)
    page = world.agent.api.post(world.url("proposal-decide", proposal["id"]), APPROVE)
    assert page["Location"].startswith("/sign-in")
    assert_unchanged(world)


def test_nothing_enters_by_a_command_or_a_job(world, rules):
    proposal = propose(world)
    for actor in (
        world.operator,
        Actor.system(world.workspace),
        *(Actor.person(world.admin.holder, via) for via in (Via.COMMAND, Via.JOB, Via.SAMPLE)),
    ):
        with pytest.raises(Forbidden):
            decide(actor, proposal["id"], Verdict.APPROVE, 1)
    ROUTINES["proposals.expire"].run()
    assert world.agent.settled(proposal)["status"] == "pending"


def test_nothing_enters_by_an_import_even_in_a_solo_workspace(db, tmp_path):
    solo = World(solo=True)
    (tmp_path / "AGENTS.md").write_text(RULES)
    [proposal] = run_import(solo, tmp_path)["proposals"]
    assert solo.admin.settled({"id": proposal})["status"] == "pending"
    assert solo.agent.read("/documents")["results"] == []


def test_nothing_enters_by_a_page_without_a_reviewers_own_form(world, rules):
    proposal = propose(world)
    address = world.url("proposal-decide", proposal["id"])
    without_csrf_token = Client(enforce_csrf_checks=True)
    without_csrf_token.force_login(world.reviewer.holder.user)
    assert without_csrf_token.post(address, APPROVE).status_code == 403
    assert world.viewer.browser.post(address, APPROVE).status_code == 403
    assert world.reviewer.browser.get(address, APPROVE).status_code == 405
    assert_unchanged(world)


def test_nothing_enters_under_a_broken_policy(world, rules):
    checked = propose(world)
    Workspace.objects.update(rules={"approvals_low": 0})
    unchecked = world.agent.propose("rules", changes=[add("- Be kind.")])
    for proposal in (checked, unchecked):
        assert "policy" in refusal(world.admin.decide(proposal), 409)
        world.admin.browser.post(world.url("proposal-decide", proposal["id"]), APPROVE)
    assert_unchanged(world)


def test_nothing_enters_while_a_required_verifier_has_errored(world, rules, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Secrets, "verify", fail)
        proposal = propose(world)
    assert "secrets" in refusal(world.admin.decide(proposal), 409)
    assert_unchanged(world)
    ok(world.reviewer.post(f"/proposals/{proposal['id']}/recheck"))
    assert world.approve(proposal)["status"] == "applied"


def test_nothing_enters_when_a_required_verifier_is_missing_at_the_merge(world, rules):
    proposal = propose(world)
    world.set_policy(required_verifiers=["not-installed"])
    ok(world.reviewer.decide(proposal))
    assert world.agent.settled(proposal)["status"] == "pending"
    assert_unchanged(world)


def test_an_optional_verifiers_error_shows_but_does_not_shut_the_gate(world, rules, monkeypatch):
    monkeypatch.setattr(GoalDrift, "verify", fail)
    applied = world.approve(propose(world))
    assert (applied["status"], applied["checks"][0]["status"]) == ("applied", "errored")
