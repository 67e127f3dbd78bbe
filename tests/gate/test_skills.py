from base64 import b64encode

import pytest

from memory import limits
from tests.support.world import SKILL, add, findings, refusal

PICTURE = {"base64": b64encode(b"\x89PNG\r\n\x1a\n" + bytes(range(256))).decode()}
FILES = {"SKILL.md": SKILL, "references/carriers.md": "DHL\r\nUPS", "assets/logo.png": PICTURE}


@pytest.fixture
def skill(world):
    return world.document("track-parcel", "skill", files=FILES)


def test_text_and_binary_files_read_back_as_sent(skill):
    assert (skill["files"], skill["text"]) == (FILES, SKILL)


def test_files_lists_changes_only_and_null_removes(world, skill):
    files = {"assets/logo.png": None, "scripts/__init__.py": ""}
    world.approve(world.agent.propose("track-parcel", files=files))
    assert world.agent.read("/documents/track-parcel")["files"] == {
        path: content for path, content in (FILES | files).items() if content is not None
    }


def test_text_means_the_main_file(world, skill):
    world.approve(world.agent.propose("track-parcel", text=SKILL + "Be brief.\n"))
    expected = FILES | {"SKILL.md": SKILL + "Be brief.\n"}
    assert world.agent.read("/documents/track-parcel")["files"] == expected


def test_different_files_merge_and_one_new_path_conflicts(world, skill):
    proposals = [
        world.agent.propose("track-parcel", files={path: text})
        for path, text in (("a.md", "One"), ("b.md", "Two"), ("A.md", "Three"))
    ]
    statuses = [world.approve(each)["status"] for each in proposals]
    assert statuses == ["applied", "applied", "conflicted"]


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"notes.md": "Nothing."}, "no-skill-file"),
        ({"SKILL.md": SKILL.replace("name: track-parcel\n", "")}, "no-name"),
        ({"SKILL.md": "---\nname: track-parcel\n---\nLook.\n"}, "no-description"),
    ],
)
def test_a_skill_that_cannot_load_is_blocked(world, files, code):
    proposal = world.agent.propose("track-parcel", kind="skill", files=files)
    assert proposal["status"] == "blocked"
    assert code in {each["code"] for each in findings(proposal, "block")}


def test_unknown_fields_are_notes(world):
    text = SKILL.replace("name:", "colour: red\nname:")
    proposal = world.agent.propose("track-parcel", kind="skill", text=text)
    assert {each["severity"] for each in findings(proposal)} == {"note"}


def test_entries_are_added_as_files(world, skill):
    body = {"document": "track-parcel", "base_version": 1, "rationale": "Why."}
    assert "files" in refusal(world.agent.post("/proposals", body | {"changes": [add("A")]}), 400)
    assert "no file" in refusal(world.agent.post("/proposals", body | {"files": {"a": None}}), 400)


def test_a_text_file_may_be_as_large_as_any_other(world):
    files = {"SKILL.md": SKILL, "zones.csv": "a,b\n" * (limits.TEXT_CHARACTERS // 4 + 1)}
    body = {"document": "track-parcel", "kind": "skill", "files": files, "rationale": "Why."}
    assert world.agent.post("/proposals", body).status_code == 201
