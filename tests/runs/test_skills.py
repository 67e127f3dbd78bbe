import pytest

from tests.records.support import start, work
from tests.support.world import SKILL, entry_with, ok, refusal


@pytest.fixture
def skill(world):
    return world.document("track-parcel", "skill", files={"SKILL.md": SKILL, "notes.md": "Ask.\n"})


def load(caller, run, **body):
    return work(caller, run, "skills", **{"skill": "track-parcel"} | body)


def test_the_name_and_description_are_served_and_the_body_on_demand(world, skill):
    run = start(world.agent)
    assert "- track-parcel: Find where a parcel is." in run["system"]
    assert "Look up the carrier" not in run["system"]
    assert ok(load(world.agent, run))["content"] == SKILL
    assert ok(load(world.agent, run, path="notes.md"))["content"] == "Ask.\n"
    assert "notes.md" in refusal(load(world.agent, run, path="../secret"), 404)


def test_a_run_keeps_its_version_but_loses_a_revoked_file(world, skill):
    run = start(world.agent)
    world.approve(world.agent.propose("track-parcel", files={"notes.md": "Guess.\n"}))
    assert ok(load(world.agent, run, path="notes.md"))["content"] == "Ask.\n"
    revocation = {"entry": entry_with(skill, "Ask."), "reason": "Bad."}
    ok(world.reviewer.post("/documents/track-parcel/revoke", revocation))
    refusal(load(world.agent, run, path="notes.md"), 404)


def test_only_a_skill_that_the_run_was_told_of_and_that_is_not_retired(world, rules, skill):
    run, theirs = start(world.agent), start(world.other_agent)
    refusal(load(world.agent, run, skill="rules"), 404)
    refusal(load(world.other_agent, theirs, skill=skill["id"]), 404)
    world.approve(ok(world.reviewer.post("/documents/track-parcel/retire", {"rationale": "Old."})))
    refusal(load(world.agent, run), 404)
