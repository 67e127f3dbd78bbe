from dataclasses import replace
from itertools import combinations

import pytest

from governance.learning.advisor.advice import LADDER, QUESTIONS, Answers, advise
from memory.formats.entries import Kind
from memory.records.models import RecordKind
from memory.workspaces.models import MemoryKind

FAILURES = [tier.name for tier in LADDER]
EVERYTHING = Answers(
    must_remember=True, must_improve=True, yeses=QUESTIONS, failures=FAILURES, signal="Tests pass."
)
REMEMBERING = replace(EVERYTHING, must_improve=False)


def test_an_agent_that_need_neither_remember_nor_improve_gets_no_store():
    advice = advise(replace(REMEMBERING, must_remember=False))
    assert (advice.headline, advice.kinds) == ("No store", [])


@pytest.mark.parametrize("count", range(7))
def test_it_takes_any_four_yeses(count):
    for yeses in combinations(QUESTIONS, count):
        advice = advise(replace(EVERYTHING, yeses=[*yeses, *yeses, "made-up"]))
        assert bool(advice.kinds) == advice.has_loop == (count >= 4)
        assert f"yes to {count} of" in advice.reasons[0]


@pytest.mark.parametrize(
    ("failures", "headline", "kinds"),
    [
        (0, "No store", ""),
        (1, "Summary", "summary"),
        (2, "Episodes", "summary episode"),
        (3, "Vector recall", "summary episode"),
        (4, "Facts", "summary episode fact"),
        (5, "Graph", "summary episode fact relation setting"),
        (6, "Self-edited core", "summary episode fact relation setting core"),
    ],
)
def test_it_climbs_one_tier_for_each_failure(failures, headline, kinds):
    advice = advise(replace(REMEMBERING, failures=FAILURES[:failures]))
    assert (advice.headline, advice.kinds) == (headline, kinds.split())
    assert ("until you see it fail" in advice.reasons[1]) == (failures < 6)


def test_no_tier_is_skipped():
    advice = advise(replace(REMEMBERING, failures=["summary", "facts", "graph"]))
    assert advice.headline == "Summary"
    assert "No step is skipped" in advice.reasons[1]


@pytest.mark.parametrize("signal", ["", " \n"])
def test_no_loop_without_a_named_signal(signal):
    advice = advise(replace(EVERYTHING, signal=signal))
    assert not advice.has_loop
    assert "rulebook" not in advice.kinds
    assert "named no feedback signal" in advice.reasons[-1]


def test_a_loop_keeps_episodes_as_evidence_on_any_tier():
    advice = advise(replace(EVERYTHING, must_remember=False, failures=()))
    assert advice.headline == "Scratchpad, with a learning loop"
    assert advice.kinds == ["episode", "rulebook", "skill", "setting", "file"]


def test_every_kind_of_memory_can_be_advised_and_allowed():
    assert set(advise(EVERYTHING).kinds) == set(MemoryKind) == {*RecordKind, *Kind}
