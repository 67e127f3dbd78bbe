"""What an import takes from a project, and where it remembers that to be."""

import io
import stat
import zipfile

import pytest

from memory.formats.import_files import read_paths, read_uploads
from memory.formats.steering import Steering
from tests.formats.test_files import SKILL, lay_out


def kinds(reading):
    assert len({found.path for found in reading.found}) == len(reading.found)
    return {found.path: found.kind for found in reading.found}


def test_all_that_steers_is_taken_and_the_rest_of_a_tool_folder_is_named(tmp_path):
    taken = {
        "CLAUDE.md": (b"@docs/rules.md @missing.md `@README.md`", "rulebook"),
        "docs/rules.md": (b"@../package.json @../CLAUDE.md", "rulebook"),
        "SOUL.md": (b"Be kind.", "rulebook"),
        "package.json": (b"{}", "file"),
        ".claude/agents/a.md": (b"", "file"),
        "memory/2026-01-05.md": (b"Notes", "file"),
        "prompts/a.bin": (bytes(range(256)), "file"),
    }
    left = [".claude/todo.txt", "vendor/AGENTS.md", "vendor/s/SKILL.md"]
    lay_out(tmp_path, {path: data for path, (data, _) in taken.items()})
    lay_out(tmp_path, dict.fromkeys([*left, "README.md", ".github/workflows/ci.yml"], SKILL))
    steering = Steering.of('{"add": ["prompts/"], "exempt": ["vendor/"]}')
    reading = read_paths([tmp_path], steering=steering)
    assert kinds(reading) == {path: kind for path, (_, kind) in taken.items()}
    assert sorted(each.where for each in reading.skipped) == [
        str(tmp_path / path.removesuffix("/SKILL.md")) for path in left
    ]


LINKED = {
    "AGENTS.md": b"- a",
    "pkg/AGENTS.md": b"- b",
    "web/notes.md": b"- c",
    "shared/go.md": b"Go.",
    ".agents/skills/x/SKILL.md": SKILL,
}
LINKS = {
    "CLAUDE.md": "AGENTS.md",
    "pkg/CLAUDE.md": "../AGENTS.md",
    "AGENTS.override.md": "AGENTS.md",
    "GEMINI.md": "pkg/AGENTS.md",
    "web/CLAUDE.md": "notes.md",
    "web/GEMINI.md": "notes.md",
    ".claude/skills": "../.agents/skills",
    ".claude/commands": "../shared",
}


@pytest.mark.parametrize("way", ["folder", "archive"])
def test_links_to_one_file_are_one_document(tmp_path, way):
    (lay_out(tmp_path, LINKED) / ".claude").mkdir()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for path, data in LINKED.items():
            archive.writestr(path, data)
        for path, target in LINKS.items():
            (tmp_path / path).symlink_to(target)
            info = zipfile.ZipInfo(path)
            info.external_attr = stat.S_IFLNK << 16
            archive.writestr(info, target)
    is_folder = way == "folder"
    reading = read_paths([tmp_path]) if is_folder else read_uploads([("a.zip", packed.getvalue())])
    assert reading.skipped == []
    assert set(kinds(reading)) == {
        *("AGENTS.md", "pkg/AGENTS.md", "AGENTS.override.md", "GEMINI.md", "web/CLAUDE.md"),
        *(".agents/skills/x", ".claude/commands/go.md"),
    }
    assert set(kinds(read_paths([tmp_path / "CLAUDE.md", tmp_path / "AGENTS.md"]))) == {"AGENTS.md"}


@pytest.mark.parametrize("root_is", ["a git work tree", "the current folder"])
def test_what_is_named_remembers_its_place(tmp_path, monkeypatch, root_is):
    files = {"company/RULES.md": b"- a", "pkg/CLAUDE.md": b"@../docs/a.md", "docs/a.md": b"- b"}
    lay_out(tmp_path, files | {"skills/x/SKILL.md": SKILL})
    if root_is == "a git work tree":
        (tmp_path / ".git").mkdir()
    else:
        monkeypatch.chdir(tmp_path)
    named = [tmp_path / path for path in ("company/RULES.md", "pkg/CLAUDE.md", "skills/x")]
    assert {found.path: found.name for found in read_paths(named).found} == {
        "company/RULES.md": "rules",
        "pkg/CLAUDE.md": "claude",
        "docs/a.md": "docs-a",
        "skills/x": "refunds",
    }


def test_an_include_is_never_followed_out_of_the_project(tmp_path):
    lay_out(tmp_path, {"p/CLAUDE.md": b"@../own.md @out/own.md", "own.md": b"private"})
    (tmp_path / "p/out").symlink_to("..")
    reading = read_paths([tmp_path / "p/CLAUDE.md"])
    assert kinds(reading) == {"CLAUDE.md": "rulebook"}
    assert "symbolic link" in reading.skipped[0].why
