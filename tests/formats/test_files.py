"""Importing and exporting."""

import os
import re

import pytest

from memory import limits
from memory.errors import Invalid, TooLarge
from memory.formats.changes import from_files
from memory.formats.entries import Kind
from memory.formats.export_files import Export, ExportedFile, files_of, write, zipped
from memory.formats.import_files import read_paths, read_uploads
from memory.formats.merge import merge
from tests.formats.support import RULEBOOK, document
from tests.generated import mutation

SKILL = b"---\nname: refunds\ndescription: Refund an order\n---\nSteps\n"
PROJECT = {
    "AGENTS.md": b"- a\n",
    "pkg/AGENTS.md": b"- b\n",
    ".cursor/rules/x.mdc": b"- c\n",
    ".claude/rules/y.md": b"- d\n",
    ".claude/skills/folder/SKILL.md": SKILL,
    ".claude/skills/folder/AGENTS.md": b"part of the skill",
    ".claude/skills/folder/.DS_Store": b"\0",
    "README.md": b"no rules",
    "node_modules/x/AGENTS.md": b"- not ours",
    "env/pyvenv.cfg": b"",
    "env/lib/AGENTS.md": b"- not ours",
}


def lay_out(root, files):
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    return root


@pytest.mark.parametrize("way", ["folder", "upload", "archive"])
def test_a_project_is_searched(tmp_path, way):
    wrapped = {f"project/{name}": data for name, data in PROJECT.items()}
    if way == "folder":
        reading = read_paths([lay_out(tmp_path, PROJECT)])
    else:
        uploads = (
            [("p.zip", mutation.zipped(wrapped))] if way == "archive" else list(wrapped.items())
        )
        reading = read_uploads(uploads)
    assert reading.skipped == []
    assert {found.name: (found.path, set(found.files)) for found in reading.found} == {
        "agents": ("AGENTS.md", set()),
        "pkg-agents": ("pkg/AGENTS.md", set()),
        "cursor-rules-x": (".cursor/rules/x.mdc", set()),
        "claude-rules-y": (".claude/rules/y.md", set()),
        "refunds": (".claude/skills/folder", {"SKILL.md", "AGENTS.md"}),
    }


def test_files_named_directly(tmp_path):
    lay_out(tmp_path, PROJECT)
    paths = [tmp_path / name for name in list(PROJECT)[:3]]
    paths += [tmp_path / "README.md", tmp_path / ".claude/skills/folder/SKILL.md"]
    names = {found.name for found in read_paths(paths).found}
    assert names == {"agents", "pkg-agents", "cursor-rules-x", "readme", "refunds"}
    with pytest.raises(Invalid, match="does not exist"):
        read_paths([tmp_path / "missing"])


def test_names_are_valid_distinct_and_repeatable():
    names = ["规则.md", "правила.md", "A b.md", "a_b.md", "a-b-2.md", "x" * 200, "?", "con.md"]
    uploads = [(name, b"text") for name in names]
    found = read_uploads(uploads).found
    assert found == read_uploads(uploads[::-1]).found
    assert len({one.name for one in found}) == len(names)
    assert all(re.fullmatch("[a-z0-9][a-z0-9-]{0,99}", one.name) for one in found)


@pytest.mark.parametrize(
    ("uploads", "cause"),
    [
        ({"a.md": b" \n"}, "empty"),
        ({"a.md": b"a" * (limits.FILE_BYTES + 1)}, "larger"),
        ({"a.zip": b"not one"}, "not a ZIP"),
        ({"folder/notes.md": b"text"}, "no rule file"),
        ({"s/SKILL.md": SKILL, "s/notes.md": b"a\0b"}, "binary"),
        ({"s/SKILL.md": SKILL, "s/a": b"", "s/A": b""}, "letter case"),
        ({"a.zip": mutation.zipped({"../AGENTS.md": b"text"})}, "leaves its folder"),
        (
            {"a.skill": mutation.zipped({"SKILL.md": SKILL, "a": bytes(2 * limits.FILE_BYTES)})},
            "larger",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_skipped_with_its_reason(uploads, cause):
    found, skipped = read_uploads(list(uploads.items()))
    assert found == []
    assert cause in skipped[0].why


def test_an_import_is_limited_by_what_it_unpacks(monkeypatch):
    monkeypatch.setattr(limits, "IMPORT_BYTES", 5000)
    with pytest.raises(TooLarge, match="One import"):
        read_uploads([("a.zip", mutation.zipped({f"{n}.mdc": b"a" * 2000 for n in range(3)}))])


def test_links_out_of_the_folder_and_pipes_are_reported(tmp_path):
    lay_out(tmp_path, {"private/AGENTS.md": b"private", "p/s/SKILL.md": SKILL, "p/note": b"note"})
    (tmp_path / "p/AGENTS.md").symlink_to("../private/AGENTS.md")
    (tmp_path / "p/more").symlink_to("../private")
    (tmp_path / "p/s/note").symlink_to("../note")
    (tmp_path / "p/CLAUDE.md").symlink_to("note")
    os.mkfifo(tmp_path / "p/GEMINI.md")
    found, skipped = read_paths([tmp_path / "p"])
    assert [(one.name, list(one.files)) for one in found] == [
        ("claude", []),
        ("refunds", ["SKILL.md"]),
    ]
    assert len(skipped) == 4


def test_a_skill_survives_export_and_import(tmp_path):
    files = {"SKILL.md": SKILL, "s/run.sh": b"ls", "a.bin": bytes(range(256)), "empty.py": b""}
    files["notes.txt"] = "café\r\n".encode("utf-16")
    (lay_out(tmp_path / "in", files) / "s/run.sh").chmod(0o755)
    [found] = read_paths([tmp_path / "in"]).found
    entries = merge(Kind.SKILL, (), from_files((), found.files)).entries
    export = files_of(Kind.SKILL, entries, path=found.path, encoding=found.encoding)
    assert {file.path: file.data for file in export.files} == files
    write(export, Kind.SKILL, tmp_path / "out")
    assert read_paths([tmp_path / "out"]).found[0].files == found.files
    assert read_uploads([("a.zip", zipped(export, "refunds"))]).found[0].files == found.files


def test_a_rulebook_is_written_to_a_file_or_into_a_folder(tmp_path):
    export = files_of(RULEBOOK, document("中"), path="pkg/AGENTS.md", encoding="windows-1252")
    assert "UTF-8" in export.notes[0]
    assert write(export, RULEBOOK, tmp_path) == [tmp_path / "pkg/AGENTS.md"]
    assert write(export, RULEBOOK, tmp_path / "x.md")[0].read_bytes() == "中".encode()
    with pytest.raises(Invalid, match="cannot be written"):
        write(export, RULEBOOK, tmp_path / "x.md" / "below")


def test_nothing_is_written_through_a_link(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/docs").symlink_to(tmp_path)
    export = Export([ExportedFile("SKILL.md", b"a"), ExportedFile("docs/a.md", b"b")], [])
    with pytest.raises(Invalid, match="symbolic link"):
        write(export, Kind.SKILL, tmp_path / "out")
    assert list(tmp_path.glob("*.md")) + list(tmp_path.glob("out/*.md")) == []


@pytest.mark.parametrize("folder", ["caf\udce9", "a\x1b[2J"], ids=["Latin-1", "escape"])
def test_an_odd_folder_name_can_be_printed(folder):
    found, skipped = read_uploads([(f"top/{folder}/SKILL.md", SKILL), (f"{folder}/a.bin", b"")])
    assert [each.where.isprintable() for each in (*found, *skipped)] == [True, True]
