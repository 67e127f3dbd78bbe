"""Signing off a version that made outcomes worse, and rolling it back."""

import pytest

from tests.audit.support import faults
from tests.drift.support import alarms, grow, many_runs
from tests.drift.test_alarms import BAD, GOOD
from tests.gate.test_baseline import sign_off
from tests.gate.test_rollback import roll_back
from tests.pages.test_review import shown
from tests.support.world import ok

pytestmark = pytest.mark.one_database

WARNING = "Sign it off all the same"


@pytest.fixture
def worse(world, rules):
    many_runs(world.agent, GOOD)
    world.approve(world.agent.propose("rules", text="- Sell warranties.\n"))
    many_runs(world.agent, BAD)
    return next(each for each in alarms(world) if each["kind"] == "worse")


def page(world, rules, name="document", **query):
    return world.reviewer.browser.get(world.url(name, rules["id"]), query).text


def test_signing_off_warns_while_a_version_holds_what_made_outcomes_worse(world, rules, worse):
    assert WARNING in page(world, rules)
    assert WARNING in page(world, rules, "document-compare")
    grow(world, "- Sign every reply.")
    assert "Version 2 made outcomes worse, and has not been rolled back" in page(world, rules)

    world.approve(ok(roll_back(world.reviewer)))
    assert alarms(world) == []
    assert WARNING not in page(world, rules)
    assert WARNING in page(world, rules, version=2)


def test_the_baseline_moves_with_a_rollback_that_undoes_it(world, rules, worse):
    ok(sign_off(world.reviewer, 2))
    assert "the signed-off version includes it" in page(world, rules)
    rollback = world.reviewer.settled({"id": worse["proposal"]})
    assert rollback["risk"] == "medium"
    assert "moves the sign-off" in shown(world, world.reviewer, rollback)

    world.approve(rollback)
    live = world.reviewer.read("/documents/rules")
    assert (live["version"], live["baseline"]) == (3, 1)
    assert alarms(world) == []
    assert faults(world) == ""


def test_a_rollback_never_moves_the_baseline_forward(world, rules):
    for text in ("- Smile.", "- Be brief."):
        grow(world, text)
    assert world.approve(ok(roll_back(world.reviewer, 2)))["status"] == "applied"
    assert world.reviewer.read("/documents/rules")["baseline"] == 1
