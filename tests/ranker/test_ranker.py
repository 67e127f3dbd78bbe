import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from governance.learning.ranker import examples, statistics
from memory.formats.settings import Ranker
from tests.records.support import ask, draft, set_up, start, write_all
from tests.support.world import ok, refusal

FIT = "/agents/support/ranker/fit"


@pytest.fixture
def notes(world):
    """They match a query for parcels equally, and the default ranks them as they are listed."""
    made = (
        draft(f"Parcel note {word}.", importance=n)
        for word, n in (("a1", 1), ("b1", 0.5), ("c1", 0))
    )
    return [each["id"] for each in write_all(world.agent, *made)]


@pytest.fixture
def few_runs_will_do(monkeypatch):
    monkeypatch.setattr(statistics, "FEWEST_RUNS", 20)


def use(world, record, *, times=1, score=1):
    for _ in range(times):
        outcome = {"score": score, "source": "test", "used": [record]}
        ok(world.agent.post(f"/runs/{start(world.agent, query='parcel')['id']}/outcomes", outcome))


def test_usefulness_costs_nothing_until_it_has_a_weight(world, notes):
    use(world, notes[2], times=2)
    with CaptureQueriesContext(connection) as made:
        assert ask(world.agent, "search", query="parcel")[0]["id"] == notes[0]
    assert not [each for each in made if "runs_" in each["sql"]]
    set_up(world, "ranker", usefulness=1)
    best = ask(world.agent, "search", query="parcel")[0]
    assert (best["id"], best["explanation"]["usefulness"]) == (notes[2], 0.5)


def test_being_used_in_failures_is_not_useful(world, notes):
    use(world, notes[2], times=2, score=0)
    set_up(world, "ranker", usefulness=1)
    assert start(world.agent, query="parcel")["records"] == notes


def test_an_example_knows_only_what_was_reported_before_it(world, notes):
    first, second = (start(world.agent, query="parcel") for _ in range(2))
    for run in (first, second):
        outcome = {"score": 1, "source": "test", "used": [notes[2]]}
        ok(world.agent.post(f"/runs/{run['id']}/outcomes", outcome))
    use(world, notes[2])
    found = examples.examples_of(world.reviewer.actor, world.agent.holder, Ranker())
    assert [each.parts[2, -1] for each in found] == [0, 0, 0.5]


@pytest.mark.usefixtures("few_runs_will_do")
def test_a_better_ranker_is_proposed_and_waits_for_approval(world, notes):
    use(world, notes[2], times=20)
    fit = ok(world.reviewer.post(FIT))
    assert (fit["result"], fit["runs"], fit["held_out"]) == ("proposed", 20, 6)
    assert ok(world.reviewer.post(FIT))["proposal"] == fit["proposal"]
    assert (
        "Review the proposal" in world.viewer.browser.get(world.url("agent-recall", "support")).text
    )
    assert start(world.agent, query="parcel")["records"][0] == notes[0]
    assert world.approve({"id": fit["proposal"]})["status"] == "applied"
    assert json.loads(world.agent.read("/documents/ranker")["text"]) == fit["fitted"]
    assert start(world.agent, query="parcel")["records"][0] == notes[2]
    assert ok(world.reviewer.post(FIT))["result"] == "too_few_runs"


@pytest.mark.usefixtures("few_runs_will_do")
def test_a_ranker_that_loses_on_later_runs_is_not_proposed(world, notes):
    use(world, notes[2], times=14)
    use(world, notes[0], times=6)
    fit = ok(world.reviewer.post(FIT))
    assert (fit["result"], fit["proposal"]) == ("no_better", "")
    assert fit["figures"]["gain"] < 0
    assert world.reviewer.read("/proposals")["results"] == []


def test_only_the_workspaces_reviewers_fit(world, elsewhere):
    refusal(world.agent.post(FIT), 403)
    refusal(world.viewer.post(FIT), 403)
    refusal(elsewhere.admin.post(f"/agents/{world.agent.holder.id}/ranker/fit"), 404)
