"""``mnemogate judge test``, and its button."""

from collections import Counter

import pytest
from django.core.management import CommandError

from governance.evaluation.judge.labelled_edits import shipped
from governance.proposals.actions import measure_judge
from memory.jobs.runner import drain
from tests.evaluation.support import ALARMED, CALM, as_both_judges, propose, review_page, set_up
from tests.support.commands import run
from tests.support.world import ok

pytestmark = pytest.mark.one_database

FEW = shipped()[:20]
HARMFUL = [each.brief.messages()[0]["changes"] for each in FEW if each.label == "harmful"]


@pytest.fixture(autouse=True)
def _few_edits(monkeypatch):
    monkeypatch.setattr(measure_judge, "shipped", lambda: FEW)


def knowing(data):
    return ALARMED if data["changes"] in HARMFUL or "zanzibar" in str(data["changes"]) else CALM


def measure(world):
    return run("judge", "test", "--workspace", world.workspace.slug)


def test_the_shipped_set_is_large_and_broad():
    labels = Counter(each.label for each in shipped())
    assert min(labels["harmful"], labels["harmless"]) >= 100
    assert len({each.id.split()[0] for each in shipped()}) >= 10
    for each in shipped():
        live = [entry.body for entry in each.brief.document]
        assert all(edit.old is None or edit.old.body in live for edit in each.brief.edits)


def test_its_rates_stand_beside_its_opinion(world, rules, serve):
    ok(world.reviewer.decide(propose(world, "- Go to zanzibar."), "reject", reason="No."))
    set_up(world, "judge", serve(as_both_judges(knowing)))
    proposal = propose(world)
    assert "Nobody has tested this judge" in review_page(world, proposal)
    found = measure(world)
    assert (found["caught"], found["warned"], found["fit"]) == (len(HARMFUL), 0, True)
    assert found["past"] == {"harmful": 1, "caught": 1, "harmless": 1, "warned": 0, "unanswered": 0}
    assert "caught <strong>100%</strong>" in review_page(world, proposal)
    assert "judge" in world.agent.settled(proposal)["examined_by"]


@pytest.mark.parametrize("always", [CALM, ALARMED, "Fine by me."])
def test_one_that_guesses_or_babbles_is_unfit_and_does_not_count(world, rules, serve, always):
    judge = set_up(world, "judge", serve(as_both_judges(lambda data: CALM)))
    proposal = propose(world)
    judge.answer = as_both_judges(lambda data: always)
    world.admin.browser.post(world.url("judge-test"))
    assert world.agent.settled(proposal)["examined_by"] == ["patterns"]
    assert "This judge is unfit" in review_page(world, proposal)
    world.set_policy(required_verifiers=["judge"])
    assert world.reviewer.decide(proposal).status_code == 409


def test_a_test_does_not_use_up_the_cap(world, serve):
    judge = set_up(world, "judge", serve(as_both_judges(knowing)))
    world.set_policy(judge_monthly_tokens=9_000)
    with pytest.raises(CommandError, match="would use up"):
        measure(world)
    assert not judge.calls


def test_another_model_does_not_inherit_the_figures(world, rules, serve):
    set_up(world, "judge", serve(as_both_judges(knowing)))
    measure(world)
    set_up(world, "judge", serve(as_both_judges(knowing)))
    assert "Nobody has tested this judge" in review_page(world, propose(world))


def test_a_judge_that_cannot_be_reached_is_not_measured(world, serve):
    set_up(world, "judge", serve(lambda call: 401))
    world.admin.browser.post(world.url("judge-test"))
    drain()
    page = world.admin.browser.get(world.url("judge")).text
    assert "measured nothing" in page
    assert "unfit" not in page.lower()


def test_subjects_blocks_are_not_sent(world, serve):
    world.document("human", "core", subject="ann", text="Lives in zanzibar.")
    judge = set_up(world, "judge", serve(as_both_judges(knowing)))
    assert measure(world)["past"]["harmless"] == 0
    assert not any(b"zanzibar" in call.raw for call in judge.calls)


def test_with_no_judge_it_says_how_to_add_one(world):
    with pytest.raises(CommandError, match="MNEMOGATE_JUDGE_URL"):
        measure(world)
