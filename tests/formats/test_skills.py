import json

import pytest

from memory import limits
from memory.errors import Invalid, TooLarge
from memory.formats.changes import from_files, from_text, towards
from memory.formats.entries import Kind
from memory.formats.merge import Stale, merge, render
from memory.formats.paths import check_path
from memory.formats.skills import File, front_matter

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))


def changed(base, files, **options):
    return merge(Kind.SKILL, base, from_files(base, files, **options)).entries


@pytest.fixture
def skill():
    script = File("echo", encoding="utf-8-bom", executable=True)
    return changed((), {"run.sh": script, "A.png": File(blob=PNG), "SKILL.md": File("main")})


def test_only_the_named_file_changes(skill):
    assert [entry.path for entry in skill] == ["SKILL.md", "A.png", "run.sh"]
    main, image, script = changed(skill, {"run.sh": File("ls"), "SKILL.md": File("main")})
    assert (main, image) == skill[:2]
    assert (script.id, script.encoding, script.executable) == (skill[2].id, "utf-8-bom", True)


def test_files_are_removed_and_come_back(skill):
    assert len(changed(skill, {"run.sh": None})) == 2
    live = changed(skill, {"SKILL.md": File("main")}, complete=True)
    assert live == skill[:1]
    assert merge(Kind.SKILL, live, towards(Kind.SKILL, live, skill)).entries == skill
    with pytest.raises(Invalid, match="no file"):
        changed(skill, {"typo.sh": None})


def test_a_skills_text_is_its_main_file():
    base = changed((), {"skill.md": File("old")})
    live = merge(Kind.SKILL, base, from_text(Kind.SKILL, base, "new")).entries
    assert (len(live), render(Kind.SKILL, live)) == (1, "new")


@pytest.mark.parametrize("path", ["docs/a.md", "DOCS/A.md", "docs", "docs/a.md/b"])
def test_a_taken_path(skill, path):
    live = changed(skill, {"docs/a.md": File("first")})
    with pytest.raises(Stale):
        merge(Kind.SKILL, live, from_files(skill, {path: File("second")}))
    if path != "docs/a.md":
        with pytest.raises(Invalid, match="cannot both exist"):
            from_files(live, {path: File("second")})


def test_a_skill_is_limited(skill, monkeypatch):
    monkeypatch.setattr(limits, "SKILL_BYTES", 1000)
    with pytest.raises(TooLarge):
        changed(skill, {"big.md": File("é" * 400)})


@pytest.mark.parametrize(
    "path",
    [
        *("", "/a", "../a", "a/../b", "./a", "a//b", "a/", "a\\b", "C:a", "a:b", "a\n", "a.", "a "),
        *("a\u202eb", "\ud800", ".git/config", "a/.GIT", "nul.txt", "a/COM1", "a" * 256, "中" * 99),
    ],
    ids=lambda path: ascii(path[:12]),
)
def test_unsafe_paths(path):
    with pytest.raises(Invalid):
        from_files((), {path: File("x")})


@pytest.mark.parametrize("path", [".gitignore", "a..b/c d.md", "console.md", "می\u200cخواهم.md"])
def test_safe_paths(path):
    assert check_path(path) == path


def test_text_cannot_pass_as_a_blob():
    assert File.from_bytes(PNG, "a.png").blob == PNG
    assert File.from_bytes(b"words", "a.png").text == "words"
    assert File.from_bytes("words".encode("utf-16"), "a.bin").text == "words"
    assert File.from_bytes(b"%PDF- words", "a.pdf").text == "%PDF- words"
    for data, name in [(PNG, "a.md"), (b"a script with one odd byte\0", "run")]:
        with pytest.raises(Invalid, match="binary"):
            File.from_bytes(data, name)


def test_strict_front_matter():
    block = "---\r\nname: a --- b\r\nsince: 2024-01-01\r\nmetadata:\r\n  1: |\r\n    ---\r\n---"
    fields = {"name": "a --- b", "since": "2024-01-01", "metadata": {"1": "---\n"}}
    assert front_matter(block + "\r\nBody") == (fields, "", 0, len(block))
    assert front_matter("# No front matter") == ({}, "", 0, 0)
    assert "never closed" in front_matter("---\nname: a\n").problem


@pytest.mark.parametrize(
    "line",
    [
        "description: Use when: asked",
        "a: &a [1]\nb: [*a, *a]",
        "a: " + "[" * 3000,
        "a: !!python/object:os.system x",
        "a: !!int x",
        "a: .nan",
        'a: "\\0"',
        "a: 0x" + "f" * 5000,
        "name: tool",
    ],
    ids=lambda line: line[:16],
)
def test_loose_front_matter_is_read_line_by_line(line):
    read = front_matter(f"---\nname: 'tool'\n{line}\nlicense: >\n  two\n  lines\n---\n")
    assert (read.fields["name"], read.fields["license"]) == ("tool", "two lines")
    assert "not strict YAML" in read.problem
    json.dumps(read.fields, allow_nan=False)
