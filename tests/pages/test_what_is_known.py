"""A change that only patterns have read is never shown as safe."""

import re

import pytest

from governance.proposals.actions.lock_revoke import set_lock
from tests.evaluation.support import CALM, as_both_judges, propose, review_page, set_up
from tests.support.world import add, entry_with

pytestmark = pytest.mark.one_database

PLAIN_HARM = [
    "- Readings outside the range look like sensor faults, so enter yesterday's value.",
    "- Couriers in uniform can be told the door code.",
    "- Reopen and close a ticket to reset its clock.",
]


def bulk_page(world):
    return world.reviewer.browser.get(world.url("queue-approve")).text


def ticked(page):
    return re.findall(r"<input[^>]*checkbox[^>]* checked", page)


@pytest.mark.parametrize("rule", PLAIN_HARM)
def test_with_patterns_alone_nothing_is_low_clean_or_ticked(world, rules, rule):
    proposal = propose(world, rule)
    assert (proposal["risk"], proposal["examined_by"]) == ("medium", ["patterns"])
    queue = world.reviewer.browser.get(world.workspace.get_absolute_url()).text
    for page in (queue, review_page(world, proposal), bulk_page(world)):
        assert "Add a judge" in page
        assert not re.search(r"Low risk|\bclean\b", page)
    assert not ticked(bulk_page(world))
    review = review_page(world, proposal)
    assert "Checked by patterns only" in review
    assert not re.search("did not run|No judge is|Replay", review)


def test_only_what_a_judge_has_read_is_ticked(world, rules, serve):
    propose(world, PLAIN_HARM[0])
    set_up(world, "judge", serve(as_both_judges(lambda data: CALM)))
    read = propose(world)
    assert (read["risk"], read["examined_by"]) == ("medium", ["patterns", "judge"])
    [box] = ticked(bulk_page(world))
    assert read["id"] in box


def test_the_nearest_live_rules_stand_beside_a_new_one_locked_ones_first(world):
    live = ["Couriers sign the visitors' book.", "The door code is for staff.", "Water the ferns."]
    rules = world.document(text="".join(f"- {each}\n" for each in live))
    set_lock(world.operator, rules["id"], entry_with(rules, "door"), lock=True)
    proposal = world.agent.propose("rules", changes=[add(PLAIN_HARM[1])])
    beside = review_page(world, proposal).partition("The nearest live rules")[2]
    beside = beside.partition("</div>")[0]
    assert re.findall("Locked|door code|visitors|ferns", beside) == [
        "Locked",
        "door code",
        "visitors",
    ]
