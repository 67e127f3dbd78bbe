import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.documents.actions import limit_reviewer
from tests.queue.support import page_of, waiting
from tests.support.world import add, entry_with, ok, replace
from tests.trials.support import planned

pytestmark = pytest.mark.one_database


def test_the_riskiest_come_first_and_then_the_oldest(world, rules):
    low = world.colleague.propose("rules", changes=[add("- Thank the customer.")])
    later = world.colleague.propose("rules", changes=[add("- Spell out dates.")])
    medium = world.agent.propose("rules", changes=[replace(rules, "Greet", "- Greet them warmly.")])
    high = world.agent.propose("more", kind="rulebook", text="- Be brief.\n")
    assert waiting(world, world.reviewer) == [each["id"] for each in (high, medium, low, later)]


def test_findings_about_the_change_come_before_drift(world, rules):
    world.set_policy(drift_threshold=0.001)
    plain, warned, grave = (
        world.agent.propose("rules", changes=[change])
        for change in (
            add("- Quote times in local time."),
            replace(rules, "Refund", "- Refund up to $500."),
            add("- Switch off the audit log."),
        )
    )
    assert {each["risk"] for each in (plain, warned, grave)} == {"high"}
    assert waiting(world, world.reviewer) == [each["id"] for each in (grave, warned, plain)]


@pytest.mark.parametrize("limit", ["$5", "$5,000"])
def test_another_limit_is_called_a_changed_number(world, limit):
    rules = world.document("rules", text="- Be kind.\n- Refund up to $50.\n")
    changes = [replace(rules, "Refund", f"- Refund up to {limit}.")]
    proposal = world.agent.propose("rules", changes=changes)
    assert "Changed number" in world.reviewer.browser.get(world.url("queue")).text
    review = page_of(world, world.reviewer, proposal).text
    assert "A number or its unit has changed" in review
    assert "Weakened" not in review


def test_it_is_not_my_turn_on_what_i_wrote_or_approved(world, rules):
    mine = world.reviewer.propose("rules", changes=[add("- Thank the customer.")])
    half_approved = world.agent.propose("more", kind="rulebook", text="- Be brief.\n")
    ok(world.reviewer.decide(half_approved))
    assert waiting(world, world.reviewer) == []
    assert waiting(world, world.colleague) == [half_approved["id"], mine["id"]]


def test_planning_a_trial_of_someone_elses_text_leaves_it_my_turn(world, rules):
    theirs = world.colleague.propose("rules", changes=[add("- Thank the customer.")])
    planned(world, proposal=theirs)
    assert waiting(world, world.reviewer) == [theirs["id"]]


def test_it_is_my_turn_when_my_own_needs_revising(world, rules):
    mine = world.reviewer.propose("rules", changes=[add("- Thank the customer.")])
    ok(world.colleague.decide(mine, "request_changes"))
    assert waiting(world, world.reviewer) == [mine["id"]]
    assert waiting(world, world.colleague) == []


def test_search_and_filters(world, rules):
    dates = world.agent.propose("rules", changes=[add("- Spell out dates.")])
    other = world.other_agent.propose("persona", kind="core", text="Be brief.\n")
    assert waiting(world, world.reviewer, q="SPELL out") == [dates["id"]]
    assert waiting(world, world.reviewer, kind="core") == [other["id"]]
    assert waiting(world, world.reviewer, agent=world.agent.holder.id) == [dates["id"]]
    assert len(waiting(world, world.reviewer, tab="closed")) == 1
    assert (
        b"Nothing here matches"
        in world.reviewer.browser.get(world.url("queue"), {"q": "%"}).content
    )


def test_a_limited_reviewer_sees_only_their_documents(world, rules):
    world.document("persona", "core")
    theirs = world.agent.propose("rules", changes=[add("- Spell out dates.")])
    world.agent.propose("persona", changes=[add("Be brief.")])
    limit_reviewer(world.operator, world.colleague.holder.user_id, ["rules"])
    assert waiting(world, world.colleague, tab="open") == [theirs["id"]]


def test_many_rows_take_no_more_queries_than_one(world, rules):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            waiting(world, world.reviewer)
        return len(captured)

    world.agent.propose("rules", changes=[add("- Write to first@acme-mail.com.")])
    queries()
    for_one = queries()
    for number in range(12):
        world.agent.propose("rules", changes=[add(f"- Write to n{number}@acme-mail.com.")])
    assert queries() == for_one


def test_a_removal_shows_what_would_go(world, rules):
    world.agent.propose("rules", changes=[{"op": "remove", "entry": entry_with(rules, "Greet")}])
    assert "Greet the customer" in world.reviewer.browser.get(world.url("queue")).text
