from memory.workspaces.actions import members
from tests.queue.support import adding, page_of, waiting
from tests.support.world import add, ok, refusal


def assign(caller, proposal, person):
    name = person and person.holder.user.username
    return caller.post(f"/proposals/{proposal['id']}/assignee", {"person": name})


def test_it_becomes_that_persons_turn_until_they_decide(world, rules):
    world.set_policy(approvals_low=2)
    proposal = adding(world, "- Spell out dates.")
    ok(assign(world.reviewer, proposal, world.colleague))
    assert waiting(world, world.reviewer) == []
    assert waiting(world, world.colleague) == [proposal["id"]]
    theirs = {"tab": "open", "assignee": world.colleague.actor.id}
    assert waiting(world, world.reviewer, **theirs) == [proposal["id"]]
    ok(world.colleague.decide(proposal))
    assert waiting(world, world.reviewer) == [proposal["id"]]


def test_only_reviewers_assign_and_only_to_those_who_may_decide(world, elsewhere, rules):
    proposal = adding(world, "- Spell out dates.", by=world.reviewer)
    refusal(assign(world.viewer, proposal, world.colleague), 403)
    for person in (world.viewer, world.reviewer):
        refusal(assign(world.colleague, proposal, person), 400)
    refusal(assign(world.colleague, proposal, elsewhere.reviewer), 404)
    assert ok(assign(world.colleague, proposal, None))["assignee"] is None


def test_changes_since_my_last_look_need_no_decision(world, rules):
    proposal = adding(world, "- Spell out dates.")
    page_of(world, world.reviewer, proposal)
    body = {"base_version": 1, "rationale": "More.", "changes": [add("- Spell out all dates.")]}
    world.agent.settled(ok(world.agent.post(f"/proposals/{proposal['id']}/revisions", body)))
    assert "revised since you looked" in world.reviewer.browser.get(world.url("queue")).text
    for _ in range(2):  # reloading keeps it
        assert "Since you last looked" in page_of(world, world.reviewer, proposal).text
    assert "Since you last looked" not in page_of(world, world.colleague, proposal).text


def test_a_removed_members_approval_and_assignment_do_not_come_back_with_them(world, rules):
    world.set_policy(approvals_low=2)
    approved, assigned = adding(world, "- Spell out dates."), adding(world, "- Sign your name.")
    ok(world.colleague.decide(approved))
    ok(assign(world.reviewer, assigned, world.colleague))
    name = world.colleague.holder.user.username
    members.remove_member(world.operator, name)
    members.add_member(world.operator, name, ["reviewer"])
    assert waiting(world, world.reviewer) == [approved["id"], assigned["id"]]
    assert ok(world.reviewer.decide(approved))["status"] == "pending"
