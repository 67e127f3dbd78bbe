"""Working through the queue adds nothing twice, opens nothing doomed and leaves nobody guessing."""

import pytest

from governance.proposals.actions.bulk import approve_all
from memory.errors import Conflict
from memory.jobs.runner import drain
from tests.pages.test_review import post
from tests.queue.support import adding, status, waiting
from tests.support.world import add, edited, findings, ok

pytestmark = pytest.mark.one_database


def test_a_rule_that_is_already_live_warns(world, rules):
    proposal = adding(world, "- greet the customer by name")
    assert [each["code"] for each in findings(proposal, "warn")] == ["already-there"]


@pytest.mark.parametrize("beside", [[], [add("- Spell out dates.")]])
def test_a_rule_that_is_already_live_is_not_approved_in_bulk(world, rules, beside):
    changes = [add("- Greet the customer by name."), *beside]
    proposal = world.agent.propose("rules", changes=changes)
    assert world.reviewer.browser.get(world.url("queue-approve")).context["readings"] == []
    with pytest.raises(Conflict):
        approve_all(world.reviewer.actor, {proposal["id"]: 1})


@pytest.mark.parametrize("in_bulk", [False, True])
def test_a_rule_that_went_live_meanwhile_is_not_added_again(world, rules, in_bulk):
    late = adding(world, "- Smile.")
    world.approve(world.agent.propose("rules", changes=[add("- Smile."), add("- Be brief.")]))
    if in_bulk:
        approve_all(world.reviewer.actor, {late["id"]: 1})
    else:
        ok(world.reviewer.decide(late))
    assert status(world, late) == "pending"
    assert world.agent.read("/documents/rules")["text"].count("Smile") == 1


def test_one_batch_does_not_add_a_rule_twice(world, rules):
    both = [
        world.agent.propose("rules", changes=[add("- Smile."), *others])
        for others in ([], [add("- Be brief.")])
    ]
    batch = approve_all(world.reviewer.actor, {each["id"]: 1 for each in both})
    drain()
    batch.refresh_from_db()
    assert (batch.status, batch.culprit) == ("failed", both[1]["id"])


def test_a_request_for_changes_never_reaches_the_agent_empty(world, rules):
    proposal = adding(world, "- Smile.")
    refused = post(world, world.reviewer, "proposal-decide", proposal, decision="request_changes")
    assert (refused.status_code, status(world, proposal)) == (400, "pending")
    ok(world.reviewer.decide(proposal, "request_changes"))
    [decision] = world.agent.settled(proposal)["decisions"]
    assert decision["reason"] == "The reviewer gave no reason."


@pytest.mark.parametrize("is_ticked", [True, False])
def test_focus_mode_passes_over_the_rewrite_that_lost(world, rules, is_ticked):
    chosen, other = (
        edited(world.agent, rules, "Greet", f"- Greet the customer by name, {how}.")
        for how in ("warmly", "briefly")
    )
    # The document moves on, so the approval has to wait for its checks.
    world.approve(adding(world, "- Spell out dates."))
    unrelated = adding(world, "- Sign every reply.")
    form = {"decision": "approve", "focus": "1", "close": [other["id"]] if is_ticked else []}
    reply = post(world, world.reviewer, "proposal-decide", chosen, **form)
    assert world.reviewer.read(f"/proposals/{chosen['id']}")["status"] == "approved"
    assert unrelated["id"] in reply["HX-Redirect"]
    assert (other["id"] in waiting(world, world.reviewer)) is not is_ticked


def test_what_was_passed_over_comes_back_if_the_choice_is_rejected(world, rules):
    world.set_policy(approvals_medium=2)
    other, chosen = (
        edited(world.agent, rules, "Greet", f"- Greet the customer by name, {how}.")
        for how in ("warmly", "briefly")
    )
    ok(world.reviewer.decide(chosen, close=[other["id"]]))
    assert waiting(world, world.reviewer) == []
    ok(world.colleague.decide(chosen, "reject"))
    assert waiting(world, world.reviewer) == [other["id"]]
