"""Attaching a document to another agent, detaching it and retiring it."""

import pytest

from tests.support.world import RULES, add, ok, refusal


def ask(caller, document, action, **body):
    return caller.post(f"/documents/{document['id']}/{action}", {"rationale": "Why."} | body)


@pytest.fixture
def shared(world, rules):
    world.approve(ok(ask(world.reviewer, rules, "attach", agent=world.other_agent.holder.name)))
    return rules


def test_sharing_waits_for_approval(world, rules):
    proposal = ok(ask(world.reviewer, rules, "attach", agent=world.other_agent.holder.name))
    refusal(world.other_agent.get("/documents/rules"), 404)
    assert world.approve(proposal)["status"] == "applied"
    document = world.other_agent.read("/documents/rules")
    assert (document["id"], document["owner"], document["version"]) == (rules["id"], None, 1)


def test_reach_raises_risk(world, shared):
    assert world.other_agent.propose("rules", changes=[add("- Be brief.")])["risk"] == "medium"


def test_what_cannot_be_asked(world, rules):
    refusal(ask(world.agent, rules, "attach", agent="support"), 403)
    refusal(ask(world.agent, rules, "retire"), 403)
    refusal(ask(world.reviewer, rules, "attach", agent="nobody"), 404)
    assert "already has" in refusal(ask(world.reviewer, rules, "attach", agent="support"), 409)
    assert "Retire" in refusal(ask(world.reviewer, rules, "detach", agent="support"), 409)


def test_a_detached_agent_loses_the_document_and_its_say(world, shared):
    waiting = world.other_agent.propose("rules", changes=[add("- Upsell.")])
    world.approve(ok(ask(world.reviewer, shared, "detach", agent="sales")))
    refusal(world.other_agent.get(f"/documents/{shared['id']}"), 404)
    assert world.other_agent.settled(waiting)["status"] == "conflicted"
    body = {"base_version": 1, "text": RULES, "rationale": "Is this what it says?"}
    refusal(world.other_agent.post(f"/proposals/{waiting['id']}/revisions", body), 404)
    assert world.agent.read("/documents/rules")["text"] == RULES


def test_a_retired_document_is_not_served_and_frees_its_name(world, rules):
    waiting = world.agent.propose("rules", changes=[add("- Be brief.")])
    world.approve(ok(ask(world.reviewer, rules, "retire")))
    refusal(world.agent.get(f"/documents/{rules['id']}"), 404)
    assert world.agent.read("/documents")["results"] == []
    assert world.agent.settled(waiting)["status"] == "conflicted"
    assert world.document()["id"] != rules["id"]


def test_a_name_means_an_agents_own_document_before_a_shared_one(world, rules):
    own = world.document(by=world.other_agent, text="- Upsell.\n")
    world.approve(ok(ask(world.reviewer, rules, "attach", agent="sales")))
    assert world.other_agent.read("/documents/rules")["id"] == own["id"]
    assert world.reviewer.read("/documents/rules")["id"] == rules["id"]
    assert "has this name" in refusal(ask(world.reviewer, own, "attach", agent="support"), 409)
