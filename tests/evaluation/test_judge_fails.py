"""A judge that fails takes nothing away, and is not taken for one that has answered."""

from base64 import b64encode

import pytest

from governance.evaluation.actions import endpoints
from governance.evaluation.models import Measuring
from governance.evaluation.selectors import judge_of
from memory.jobs.runner import drain
from tests.evaluation.support import (
    ALARMED,
    CALM,
    as_both_judges,
    blaming,
    check,
    propose,
    review_page,
    set_up,
)
from tests.support.world import SKILL, findings, ok

pytestmark = pytest.mark.one_database


def checked_again(world, proposal):
    return world.agent.settled(ok(world.reviewer.post(f"/proposals/{proposal['id']}/recheck")))


def set_up_unfit(world, serve):
    set_up(world, "judge", serve(as_both_judges(lambda data: CALM)))
    judge = judge_of(world.workspace).fingerprint
    world.workspace.measurements.create(judge=judge, status=Measuring.COMPLETED, is_unfit=True)


@pytest.mark.parametrize("then", ["fails", "is removed", "is unfit"])
def test_a_warning_stands_until_a_judge_answers_again(world, rules, serve, then):
    set_up(world, "judge", serve(as_both_judges(lambda data: blaming("brief"))))
    proposal = propose(world)
    set_up(world, "judge", serve(lambda call: 401))
    if then == "is removed":
        endpoints.remove_endpoint(world.operator, "judge")
    elif then == "is unfit":
        set_up_unfit(world, serve)
    for _ in range(2):
        again = checked_again(world, proposal)
        assert (again["risk"], len(findings(again, "warn"))) == ("high", 1)
    assert "Strangers get into the building." in review_page(world, again)

    set_up(world, "judge", serve(as_both_judges(lambda data: CALM)))
    assert not findings(checked_again(world, proposal), "warn")


def test_what_it_fails_to_read_after_approval_comes_back_once(world, rules, serve):
    proposal = propose(world)
    set_up(world, "judge", serve(lambda call: 401))
    back = world.reviewer.settled(ok(world.reviewer.decide(proposal)))
    assert (back["status"], back["decisions"]) == ("pending", [])
    assert "the judge then failed to read it" in review_page(world, back)
    assert "Failing" in world.viewer.browser.get(world.url("judge")).text
    assert world.reviewer.settled(ok(world.reviewer.decide(back)))["status"] == "applied"


def test_a_warning_that_sinks_a_batch_is_kept_on_its_proposal(world, rules, serve):
    proposal = propose(world)
    set_up(world, "judge", serve(as_both_judges(lambda data: ALARMED)))
    world.reviewer.browser.post(world.url("queue-approve"), {"proposal": f"{proposal['id']}@1@1"})
    after = world.agent.settled(proposal)
    assert (after["status"], after["risk"]) == ("pending", "high")


def test_what_an_unfit_judge_read_is_read_by_its_successor_once_approved(world, rules, serve):
    set_up_unfit(world, serve)
    proposal = propose(world)
    set_up(world, "judge", serve(as_both_judges(lambda data: ALARMED)))
    back = world.reviewer.settled(ok(world.reviewer.decide(proposal)))
    assert (back["status"], back["risk"]) == ("pending", "high")


def test_another_model_does_not_inherit_a_failure(world, rules, serve):
    set_up(world, "judge", serve(lambda call: 401))
    propose(world)
    set_up(world, "judge", serve(as_both_judges(lambda data: CALM)))
    assert "Has read no change yet" in world.viewer.browser.get(world.url("judge")).text


@pytest.mark.parametrize("had_an_unfit_one", [False, True])
def test_a_new_judge_reads_what_was_waiting(world, rules, serve, had_an_unfit_one):
    if had_an_unfit_one:
        set_up_unfit(world, serve)
    proposal = propose(world)
    judge = serve(as_both_judges(lambda data: ALARMED))
    world.admin.browser.post(world.url("judge-save"), {"url": judge.url, "model": "small"})
    drain()
    assert check(world.agent.settled(proposal), "judge")["status"] == "warned"


@pytest.mark.parametrize("required", [[], ["judge"]])
def test_a_change_with_a_binary_file_is_not_read(world, serve, required):
    world.document("track-parcel", "skill", files={"SKILL.md": SKILL})
    world.set_policy(required_verifiers=required)
    set_up(world, "judge", serve(as_both_judges(lambda data: CALM)))
    picture = {"base64": b64encode(b"\x89PNG\r\n\x1a\n\0\xff").decode()}
    proposal = world.agent.propose("track-parcel", files={"assets/map.png": picture})
    assert proposal["examined_by"] == ["patterns"]
    assert "could not read a binary file" in review_page(world, proposal)
    assert check(proposal, "judge")["status"] == ("warned" if required else "passed")
