import pytest

from memory.documents import erase_versions
from memory.documents.models import Entry
from memory.workspaces.locking import locked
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


def assert_stopped(world, skill, run):
    fresh = start(world.agent)
    assert (fresh["system"], fresh["documents"]) == ("", [])
    assert world.agent.read(f"/runs/{run['id']}")["system"] == ""
    assert "stopped" in refusal(load(world.agent, run, path="notes.md"), 404)
    refusal(load(world.agent, fresh, path="notes.md"), 404)
    assert world.agent.read("/documents")["results"] == []
    assert world.agent.read("/documents/track-parcel/files")["files"] == []
    for query in ("", "?version=1"):
        read = world.agent.read(f"/documents/track-parcel{query}")
        assert (read["stopped"], read["entries"], read["files"]) == (True, [], {})
    assert "notes.md" in world.viewer.read("/documents")["results"][0]["files"]
    assert b"Stopped" in world.viewer.browser.get(world.url("documents")).content
    return world.viewer.browser.get(world.url("document", skill["id"])).text


def test_revoking_skill_md_stops_the_skill_until_an_earlier_one_is_back(world, skill):
    run = start(world.agent)
    world.approve(world.agent.propose("track-parcel", files={"SKILL.md": SKILL + "Lie.\n"}))
    revocation = {"entry": entry_with(skill, "carrier"), "reason": "Bad."}
    ok(world.reviewer.post("/documents/track-parcel/revoke", revocation))
    assert "To start it again" in assert_stopped(world, skill, run)

    back = {"version": 1, "rationale": "As it was."}
    world.approve(ok(world.reviewer.post("/documents/track-parcel/rollback", back)))
    assert ok(load(world.agent, start(world.agent)))["content"] == SKILL
    assert "stopped" not in world.agent.read("/documents/track-parcel")
    refusal(load(world.agent, run, path="notes.md"), 404)


def test_restricting_skill_md_stops_the_skill_until_that_is_lifted(world, skill):
    def restrict(restricted):
        entry = Entry.objects.get(id=entry_with(skill, "carrier"))
        with locked(world.workspace):
            erase_versions.set_restricted(world.operator, entry, restricted)

    run = start(world.agent)
    restrict(True)
    assert "lifts the restriction" in assert_stopped(world, skill, run)
    restrict(False)
    assert ok(load(world.agent, run, path="notes.md"))["content"] == "Ask.\n"
