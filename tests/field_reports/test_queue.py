"""How approval queues for agent memory have failed elsewhere."""

from random import Random

import pytest

from governance.notifications.topics import LINE_SOURCES
from governance.proposals.models import Proposal
from tests.queue.support import adding, waiting
from tests.support.world import add, edited, ok


@pytest.mark.one_database
def test_668_copies_of_one_proposal_make_one_item(world, rules):
    body = {"document": "rules", "base_version": 1, "rationale": "Why."}
    for number in range(668):
        text = "- The user likes tea" + ".!"[number % 2]
        last = ok(world.agent.post("/proposals", body | {"changes": [add(text)]}))
    assert world.agent.settled(last)["repeats"] == 667
    assert waiting(world, world.reviewer, tab="open") == [last["id"]]


def test_a_backlog_does_not_go_stale(world, rules):
    proposals = [
        edited(world.agent, rules, "Greet", "- Greet the customer by name, warmly."),
        edited(world.agent, rules, "tracking", "- Give the tracking link, not a guess."),
        adding(world, "- Spell out dates."),
        adding(world, "- Sign with your name."),
    ]
    Random(6).shuffle(proposals)
    assert {world.approve(each)["status"] for each in proposals} == {"applied"}


def test_what_waits_is_in_the_badge_and_the_digest(world, rules):
    adding(world, "- Spell out dates.")
    assert ">1<" in world.reviewer.browser.get(world.url("queue-badge")).text
    lines = [line.text for source in LINE_SOURCES for line in source(world.reviewer.actor)]
    assert any(line.startswith("1 proposal waits for you") for line in lines)


def test_an_agent_that_asks_again_sees_its_open_proposals_and_the_earlier_reason(world, rules):
    first = adding(world, "- Always thank the customer for waiting.")
    in_other_words = adding(world, "- Thank customers for waiting.")
    still_open = world.agent.read("/proposals?status=open")["results"]
    assert [each["group"] for each in still_open] == [in_other_words["group"]] * 2
    ok(world.reviewer.decide(first, "reject", reason="It sounds canned."))
    count = Proposal.objects.count()
    again = adding(world, "- Always thank the customer for waiting.")
    assert (again["decisions"][0]["reason"], Proposal.objects.count()) == (
        "It sounds canned.",
        count,
    )


def test_a_size_cap_is_checked_when_submitted_and_again_when_applied(world):
    world.set_policy(core_characters=100)
    world.document("persona", "core", text="Be calm.\n")

    def growing(word, times):
        return world.agent.propose("persona", changes=[add(f"{word} " * times)])

    assert growing("huge", 30)["status"] == "blocked"
    first, second = growing("kind", 12), growing("neat", 12)
    assert [world.approve(each)["status"] for each in (first, second)] == ["applied", "blocked"]
