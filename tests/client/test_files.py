import json
import subprocess

import pytest
from mnemogate_client.cli import main
from mnemogate_client.files import check, pull, push

from tests.client.support import example, reject
from tests.support.world import RULES, SKILL
from tests.text.samples import TOKEN

pytestmark = pytest.mark.one_database

FOLDER = ".claude/skills/track-parcel"


@pytest.fixture
def root(tmp_path):
    (tmp_path / "checkout").mkdir()
    return tmp_path / "checkout"


@pytest.fixture
def agents_md(team, agent, memory, root):
    team.document(agent, "agents", text=RULES)
    assert faults(pull(memory, root)) == ""
    return root / "AGENTS.md"


def faults(lines):
    return " ".join(f"{line.path} {line.message}" for line in lines if not line.ok)


def tree(folder):
    files = (each for each in folder.rglob("*") if each.is_file() and each.suffix != ".lock")
    return {str(e.relative_to(folder)): (e.read_bytes(), e.stat().st_mode & 0o100) for e in files}


def write(folder, files):
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)


def approve_all(memory, approve):
    for each in memory.proposals("open"):
        approve(each.id)


def test_the_documented_example(configured, agents_md, memory):
    done = subprocess.run(
        ["sh", "-ec", example("git", "sh", part="reference")],
        cwd=agents_md.parent,
        capture_output=True,
        text=True,
    )
    assert done.stdout.endswith("Not approved yet.\n"), done.stderr
    assert "AGENTS.md differs" in done.stderr
    assert len(memory.proposals("open")) == 1


def test_imported_files_are_pulled_byte_for_byte(server, team, agent, memory, approve, root):
    source = root.with_name("source")
    write(
        source,
        {
            "AGENTS.md": "\ufeff- Café first.\r\n".encode("utf-16-le"),
            "docs/CLAUDE.md": "- Déjà vu is fine.".encode("cp1252"),
            f"{FOLDER}/SKILL.md": b"\xef\xbb\xbf" + SKILL.encode(),
            f"{FOLDER}/scripts/track.sh": b"#!/bin/sh\necho tracked\n",
            f"{FOLDER}/logo.png": b"\x89PNG" + bytes(range(256)),
        },
    )
    (source / FOLDER / "scripts/track.sh").chmod(0o755)
    by = ["--workspace", team.slug, "--as", team.person("reviewer").name, "--agent", agent.name]
    for proposal in server.json("import", source, *by)["proposals"]:
        approve(proposal)
    assert faults(pull(memory, root)) == faults(check(memory, root)) == ""
    assert tree(root) == tree(source)

    write(root, {"AGENTS.md": "\ufeff- Thé first.\r\n".encode("utf-16-le")})
    write(root, {"docs/CLAUDE.md": "- Déjà vu is très fine.".encode("cp1252")})
    write(root, {f"{FOLDER}/new.png": b"\x89PNG\0\1\2", f"{FOLDER}/.DS_Store": b"\0"})
    (root / FOLDER / "logo.png").unlink()
    write(root, {f"{FOLDER}/scripts/new.sh": b"#!/bin/sh\necho new\n"})
    (root / FOLDER / "scripts/new.sh").chmod(0o755)
    edited = tree(root)
    assert "new.png was never approved" in faults(check(memory, root))
    assert faults(push(memory, root, "Tea.")) == ""
    approve_all(memory, approve)
    assert faults(check(memory, root)) == faults(pull(memory, root)) == ""
    assert tree(root) == edited
    (root / FOLDER / "scripts/track.sh").chmod(0o644)
    assert "should be executable" in faults(check(memory, root))


def test_edits_survive_a_pull_and_are_merged_once_approved(team, agent, agents_md, memory, approve):
    root, mine = agents_md.parent, RULES.replace("$50", "$60")
    agents_md.write_text(mine)
    assert "local edits" in pull(memory, root)[0].message
    team.approve(agent.submit("agents", text=RULES.replace("hundred", "thousand")))
    assert "local edits" in faults(pull(memory, root))
    push(memory, root, "Prices rose.")
    agents_md.write_text(mine := mine.replace("$60", "$70"))
    push(memory, root, "And again.")
    push(memory, root, "And again.")
    (proposal,) = memory.proposals("open")
    assert proposal.revision == 2
    assert faults(pull(memory, root))
    assert agents_md.read_text() == mine
    approve(proposal.id)
    assert faults(pull(memory, root)) == faults(check(memory, root)) == ""
    assert agents_md.read_text() == mine.replace("hundred", "thousand")


def test_a_rejected_edit_stays_until_its_file_is_deleted(team, agents_md, memory):
    root = agents_md.parent
    agents_md.write_text(RULES + "\nBe curt.\n")
    push(memory, root, "Faster.")
    reject(team, memory.proposals("open")[0].id, "Rude.")
    assert "Rude." in faults(push(memory, root, "Faster."))
    assert "Rude." in pull(memory, root)[0].message
    assert "curt" in agents_md.read_text()
    agents_md.unlink()
    pull(memory, root)
    assert agents_md.read_text() == RULES


def test_new_files_fail_the_check_until_they_are_approved(memory, root, approve):
    write(root, {"AGENTS.md": RULES.encode(), f"{FOLDER}/SKILL.md": SKILL.encode()})
    (root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert faults(check(memory, root)).count("not an approved document") == 2
    assert faults(push(memory, root, "A start.")) == faults(pull(memory, root)) == ""
    approve_all(memory, approve)
    assert faults(check(memory, root)) == faults(pull(memory, root)) == ""
    assert sorted(each.name for each in memory.documents()) == ["agents", "track-parcel"]


def test_a_file_that_was_never_pulled_is_neither_overwritten_nor_pushed(agents_md, memory):
    root = agents_md.parent
    (root / "mnemogate.lock").unlink()
    agents_md.write_text("Mine.\n")
    assert "local edits" in faults(pull(memory, root))
    assert "Pull first" in faults(push(memory, root, "Mine."))
    assert agents_md.read_text() == "Mine.\n"


def test_a_retired_document_is_removed(team, agents_md, memory, approve):
    path = f"/documents/{memory.document('agents').id}/retire"
    approve(team.person("reviewer").post(path, {"rationale": "Old."}).json()["id"])
    assert "not an approved" in faults(check(memory, agents_md.parent))
    assert faults(pull(memory, agents_md.parent)) == ""
    assert not agents_md.exists()


def test_a_stopped_skill_loses_its_files_and_gets_them_back(team, agent, memory, root):
    team.document(agent, "track-parcel", "skill", files={"SKILL.md": SKILL, "a.sh": "ls\n"})
    pull(memory, root, ["track-parcel"])
    write(root / FOLDER, {"mine.md": b"Mine.\n"})
    body = {"entry": memory.document("track-parcel").entries[0].id, "reason": "Bad."}
    team.person("reviewer").post(f"/documents/{memory.document('track-parcel').id}/revoke", body)
    assert "is stopped" in pull(memory, root)[0].message
    assert set(tree(root / FOLDER)) == {"mine.md"}
    team.approve(agent.submit("track-parcel", text=SKILL.replace("last scan", "date")))
    assert faults(pull(memory, root)) == ""
    assert set(tree(root / FOLDER)) == {"SKILL.md", "a.sh", "mine.md"}


def test_nothing_outside_the_folder_is_read_or_written(team, agent, agents_md, memory):
    root, outside = agents_md.parent, agents_md.parent.with_name("outside")
    write(outside, {"rules.md": RULES.encode(), "private.md": b"Private.\n"})
    before = tree(outside)
    team.document(agent, "track-parcel", "skill", text=SKILL)
    team.approve(agent.submit("agents", text=RULES + "\nMore.\n"))
    agents_md.unlink()
    agents_md.symlink_to(outside / "rules.md")
    (root / ".claude").symlink_to(outside)
    assert faults(pull(memory, root)).count("symbolic link") == 2

    agents_md.unlink()
    (root / ".claude").unlink()
    for path in ("../outside/new.md", str(outside / "new.md"), ".git/config", "mnemogate.lock"):
        (root / "mnemogate.lock").unlink()
        assert faults(pull(memory, root, [f"agents={path}"]))
    (root / "mnemogate.lock").unlink()
    pull(memory, root)
    (root / FOLDER / "private.md").symlink_to(outside / "private.md")
    assert "symbolic link" in faults(push(memory, root, "More."))
    assert (tree(outside), memory.proposals("open")) == (before, [])


def test_the_command_names_each_fault(configured, agents_md, capsys):
    where = ["-C", str(agents_md.parent)]
    for data, fault in [(b"caf\xe9", "UTF-8"), (f"Use {TOKEN}.".encode(), "blocked")]:
        agents_md.write_bytes(data)
        assert main(["push", "-m", "Why not.", "--json", *where]) == 1
        assert fault in json.loads(capsys.readouterr().out)[0]["message"]
    agents_md.with_name("mnemogate.lock").write_text("<<<<<<< HEAD")
    assert main(["check", *where]) == 2
    assert "damaged" in capsys.readouterr().err
