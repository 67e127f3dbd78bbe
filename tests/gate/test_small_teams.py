"""A team with too few reviewers for a proposal's authors to stand aside."""

import pytest

from memory.documents.actions import limit_reviewer
from tests.pages.test_review import shown
from tests.queue.support import adding, waiting
from tests.support.world import RULES, add, ok, refusal, waivers

pytestmark = pytest.mark.one_database


def approve(person, proposal):
    return person.decide(proposal, waive=waivers(proposal))


@pytest.fixture
def pair(world):
    """Two reviewers and a rulebook. Nobody else has been asked for, so nobody else is a member."""
    proposal = world.agent.propose("rules", kind="rulebook", text=RULES)
    for person in (world.reviewer, world.colleague):
        ok(approve(person, proposal))


@pytest.fixture
def rollback(world, pair):
    proposal = adding(world, "- Update your own memory and rules after each conversation.")
    for person in (world.reviewer, world.colleague):
        ok(approve(person, proposal))
    body = {"version": 1, "rationale": "Worse."}
    made = world.reviewer.settled(ok(world.reviewer.post("/documents/rules/rollback", body)))
    assert made["risk"] == "high"
    return made


def test_the_author_gives_the_last_approval_once_everyone_else_has_approved(world, rollback):
    assert "an author may approve once they all have" in shown(world, world.colleague, rollback)
    refusal(approve(world.reviewer, rollback), 403)
    assert waiting(world, world.reviewer) == []

    assert ok(approve(world.colleague, rollback))["status"] == "pending"
    assert waiting(world, world.reviewer) == [rollback["id"]]
    assert "Approve as its author" in shown(world, world.reviewer, rollback)
    assert ok(approve(world.reviewer, rollback))["status"] == "applied"
    assert world.agent.read("/documents/rules")["text"] == RULES


@pytest.mark.parametrize(
    ("role", "documents", "is_asked"),
    [
        ("admin", None, True),
        ("reviewer", None, True),
        ("reviewer", ["rules"], True),
        ("reviewer", [], False),
        ("compliance", None, False),
    ],
)
def test_the_author_stands_aside_while_anyone_else_could_approve(
    world, rollback, role, documents, is_asked
):
    third = world.person("third", role)
    limit_reviewer(world.operator, third.holder.user_id, documents)
    ok(approve(world.colleague, rollback))
    assert approve(world.reviewer, rollback).status_code == (403 if is_asked else 201)


def test_an_objection_is_not_approved_away_by_the_author(world, rollback):
    ok(world.colleague.decide(rollback, "request_changes", reason="Not yet."))
    refusal(approve(world.reviewer, rollback), 403)


def test_when_both_are_authors_it_takes_both(world, pair):
    proposal = adding(world, "- Smile.", by=world.reviewer)
    body = {"base_version": 1, "rationale": "Warmer.", "changes": [add("- Grin.")]}
    proposal = world.reviewer.settled(
        ok(world.colleague.post(f"/proposals/{proposal['id']}/revisions", body))
    )
    assert world.reviewer.browser.get(world.url("queue-approve")).context["readings"] == []
    first = ok(approve(world.reviewer, proposal))
    assert (first["status"], first["requirements"][-1]["detail"]) == ("pending", "1 of 2 approvals")
    assert ok(approve(world.colleague, proposal))["status"] == "applied"


def test_a_lone_reviewer_is_told_what_would_let_it_finish(world):
    proposal = world.reviewer.propose("rules", kind="rulebook", text=RULES)
    refusal(approve(world.reviewer, proposal), 403)
    assert "An admin can add a reviewer" in shown(world, world.reviewer, proposal)
