"""What is said to be done was done, and what was not is said too."""

import pytest

from tests.compliance.support import answer, bobs, hers, hold, known_as, text_of
from tests.support.world import refusal

pytestmark = pytest.mark.usefixtures("contained")


def test_a_hold_that_would_hold_nobody_is_not_placed(world):
    hers(world.agent, "Tea.")
    refusal(hold(world.officer, "cust-anne"), 409)
    assert world.officer.read("/legal-holds")["results"] == []


def test_a_receipt_accounts_for_each_match_that_stays(world):
    known_as(world.agent, "cust-ann", "Ann Lee", "will")
    cut, left = bobs(world.agent, "Ann Lee rang."), bobs(world.agent, "It will rain.")

    receipt = answer(world.officer, "erasure")["result"]

    assert [text_of(world, each) for each in (cut, left)] == ["[redacted] rang.", "It will rain."]
    assert receipt["redacted"] == {"record": 1}
    assert [each["id"] for each in receipt["left_for_decision"]] == [left["id"]]
