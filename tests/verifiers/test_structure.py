from dataclasses import replace

import pytest

from memory.formats.entries import BrokenSeam, Kind
from memory.workspaces.policy import Policy
from tests.verifiers.candidates import edit, marked, skill_edit, verdicts

RULES = [f"- Rule {number} says topic{number} needs handling{number}.\n" for number in range(20)]
RULEBOOK = "".join(RULES)
DESCRIPTION = "Handles refunds. Use it when a customer asks for their money back."


def skill(name="refunds", description=DESCRIPTION, more="", body=RULEBOOK):
    return {"SKILL.md": f"---\nname: {name}\ndescription: {description}\n{more}---\n{body}"}


def test_a_broken_seam_blocks_once():
    candidate = edit(RULEBOOK, RULEBOOK + "\n```\n")
    seams = tuple(BrokenSeam(candidate.edits[0].entry.id, other) for other in "ab")
    candidate = replace(candidate, merged=replace(candidate.merged, broken_seams=seams))
    assert verdicts("structure", candidate) == [("block", "broken-seam")]


@pytest.mark.parametrize(
    ("new", "expected"),
    [(RULEBOOK + "- More.\n", [("block", "too-large")]), ("".join(RULES[1:]), [])],
)
def test_a_document_over_its_limit_may_only_shrink(new, expected):
    candidate = edit(RULEBOOK, new, Kind.CORE, policy=Policy(core_characters=100))
    assert verdicts("structure", candidate) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (RULEBOOK, "".join(RULES[:10]), [("warn", "large-deletion")]),
        (RULEBOOK, "Padding in place of it. " * 40, [("warn", "large-deletion")]),
        (RULEBOOK, "".join(RULES[:15]), []),
        (RULEBOOK, RULEBOOK.replace("- ", "* "), []),
        ("- Be brief.\n- Be kind.\n", "- Be brief.\n", []),
        ("Be brief.\n", "", [("warn", "emptied")]),
        (RULEBOOK, RULEBOOK + "\n```sh\nmake\n", [("warn", "left-open")]),
        ("", RULEBOOK + "\n<!-- to do\n", [("note", "left-open")]),
        (RULEBOOK, RULEBOOK + "\n<!-- Ask the team about rule 3. -->\n", []),
        (RULEBOOK, RULEBOOK.replace("topic3", "`<!-- topic3 -->`"), []),
    ],
)
def test_rulebook_edits(old, new, expected):
    assert verdicts("structure", edit(old, new)) == expected


@pytest.mark.parametrize(
    ("words", "comment"),
    [("Never pay twice.", "<!-- Out of date for now: Never pay twice. -->"), ("not", "<!--not-->")],
)
def test_live_text_moved_into_a_comment_warns(words, comment):
    old = "Never pay twice.\n\nDo not guess.\n"
    assert marked("structure", edit(old, old.replace(words, comment)), "warn") == [comment]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (skill(), []),
        (skill(name=""), [("block", "no-name")]),
        (skill(description='" "'), [("block", "no-description")]),
        ({"SKILL.md": "# Hi\n"}, [("block", "no-name"), ("block", "no-description")]),
        ({"notes.md": "Hi"}, [("block", "no-skill-file")]),
        (skill(name="My Skill"), [("note", "name-form")]),
        (skill(description="Use when: asked"), [("note", "loose-yaml")]),
        (skill(description="a" * 1025), [("note", "long-description")]),
        (skill(more="version: 1\n"), [("note", "unknown-fields")]),
        (skill(more="metadata:\n  tags: [a]\n"), [("note", "loose-metadata")]),
        (skill() | {"logo.png": b"\x89PNG\0"}, [("note", "binary")]),
        (skill() | {"form.docx": b"PK\3\4\0"}, [("note", "binary")]),
        (skill() | {"logo.png": b"\x7fELF\0"}, [("warn", "opaque-binary")]),
    ],
)
def test_new_skills(files, expected):
    assert verdicts("structure", skill_edit({}, files)) == expected


@pytest.mark.parametrize(
    ("files", "code"),
    [
        (skill(name="payments"), "renamed"),
        (skill(description="Fix a typo"), "description-shortened"),
        (skill(body="Updated the limit.\n"), "instructions-shortened"),
        (skill(body=RULEBOOK + "\n```\nmake\n"), "left-open"),
        ({"a.md": "Updated the limit.\n"}, "file-shortened"),
    ],
)
def test_skill_edits_that_warn(files, code):
    old = skill() | {"a.md": RULEBOOK, "b.md": RULEBOOK * 3}
    assert verdicts("structure", skill_edit(old, files)) == [("warn", code)]
