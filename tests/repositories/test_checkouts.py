"""Pull, push and check in a git repository."""

import json
from urllib.parse import urlsplit

from mnemogate_client import files

from memory.formats.import_files import read_paths
from tests.records.support import start
from tests.repositories.support import client_of, faults
from tests.support.world import RULES, SKILL, add, ok, refusal

DEARER = RULES.replace("$50", "$60")
SETTINGS = '{\r\n\t"permissions": {"deny": ["Bash(rm:*)"]}\r\n}'
STEERING = {
    **dict.fromkeys(
        [
            "AGENTS.override.md",
            "CLAUDE.local.md",
            "GEMINI.md",
            ".cursorrules",
            "packages/new/AGENTS.md",
            ".claude/CLAUDE.md",
            ".claude/rules/a.md",
            ".cursor/rules/a.mdc",
            ".github/copilot-instructions.md",
            ".claude/agents/a.md",
            ".claude/commands/a.md",
            "SOUL.md",
            "memory/2026-01-02.md",
            "docs/rules.md",
        ],
        "- Be brief.\n",
    ),
    "CLAUDE.md": "\ufeffSee @docs/rules.md, but not `@docs/other.md`.\n",
    ".agents/skills/track-parcel/SKILL.md": SKILL,
    ".claude/settings.json": SETTINGS,
    ".mcp.json": "{}",
}


def test_every_steering_file_fails_until_it_is_approved_and_then_keeps_its_bytes(repo, world):
    repo.write(
        STEERING | {".gitignore": "*.local.md\n", "docs/other.md": "Hi.", ".claude/x.txt": ""}
    )
    paths = {each.removesuffix("/SKILL.md") for each in STEERING}
    lines = repo.run("check")
    assert {each.path for each in lines if not each.ok} == paths
    assert ".claude/x.txt" in {each.path for each in lines if "not governed" in each.message}
    assert {each.path for each in read_paths([repo.root]).found} == paths | {"AGENTS.md"}

    assert repo.fails("push", "All of it.") == ""
    assert set(repo.approve_all()) == {"applied"}
    assert repo.fails("check") == ""
    assert "deny" not in start(world.agent)["system"]
    (clone := repo.root.with_name("clone")).mkdir()
    assert faults(files.pull(repo.client, clone)) == ""
    assert {path: (clone / path).read_bytes().decode() for path in STEERING} == STEERING

    repo.write({"docs/rules.md": "- Be rash.\n", ".claude/settings.json": "{}"})
    assert repo.fails("check").count("differs") == 2


def test_a_teams_own_paths_count_once_they_are_approved(repo):
    own = {".mnemogate.json": json.dumps({"add": ["prompts/"], "exempt": ["vendor/"]})}
    repo.adopt(own)
    repo.write(
        {"prompts/a.txt": "Hi.", "vendor/AGENTS.md": "Hi.", "node_modules/a/AGENTS.md": "Hi."}
    )
    said = {each.path: each for each in repo.run("check")}
    assert [path for path, each in said.items() if not each.ok] == ["prompts/a.txt"]
    assert "exempt" in said["vendor/AGENTS.md"].message
    assert "not searched" in said["node_modules"].message


def test_a_skill_may_be_in_any_folder(repo):
    repo.adopt({"track-parcel/SKILL.md": SKILL})
    assert repo.fails("pull") == ""
    assert not (repo.root / ".claude").exists()


def test_two_documents_that_have_become_one_file(repo):
    repo.adopt({"CLAUDE.md": RULES})
    repo.write({"CLAUDE.md": "-> AGENTS.md"})
    assert "same file" in repo.fails("check")
    assert repo.fails("push", "One is enough.") == ""
    assert repo.approve_all() == ["applied"]
    assert repo.fails("pull") == repo.fails("check") == ""
    assert repo.read("CLAUDE.md") == RULES


def test_branches_that_pull_and_push_leave_the_lock_file_alone(repo, world):
    repo.run("pull")
    repo.commit()
    lock = repo.read("mnemogate.lock")
    for name, (old, new) in {"a": ("$50", "$60"), "b": ("hundred", "thousand")}.items():
        repo.git("checkout", "-b", name, "main")
        assert repo.fails("pull") == ""
        repo.commit(
            {"AGENTS.md": repo.read().replace(old, new), f"{name}/AGENTS.md": f"Be {name}."}
        )
        assert repo.fails("push", "Better.") == ""
        assert repo.approve_all() == ["applied"] * 2
        assert repo.fails("pull") == ""
        repo.commit()
    repo.merge("a", "b")
    assert (repo.read("mnemogate.lock"), repo.fails("check")) == (lock, "")


def test_a_push_after_a_merge_proposes_only_its_own_edit(repo, world):
    repo.run("pull")
    repo.commit()
    repo.adopt({"AGENTS.md": f"{RULES}\nSign off kindly.\n"})
    assert repo.run("push", "Nothing.") == []
    repo.commit({"AGENTS.md": repo.read().replace("$50", "$60")})
    (line,) = repo.run("push", "Dearer.")
    link = line.message.partition("Review it at ")[2]
    assert "Dearer." in world.reviewer.browser.get(urlsplit(link).path).text
    assert repo.approve_all() == ["applied"]
    assert repo.fails("check") == ""


def test_a_pushed_move_or_deletion_reaches_other_clones(repo):
    repo.adopt({"GEMINI.md": "- Be bold.\n"})
    repo.git("clone", ".", clone := repo.root.with_name("clone"))
    repo.write({"AGENTS.md": None, "shop/AGENTS.md": RULES, "GEMINI.md": None})
    for _ in range(2):
        assert repo.fails("push", "Tidy.") == ""
    assert repo.approve_all() == ["applied"] * 2
    assert repo.fails("check") == ""

    assert "moved to shop/AGENTS.md" in faults(files.check(repo.client, clone))
    assert faults(files.pull(repo.client, clone)) == faults(files.check(repo.client, clone)) == ""
    assert [each.relative_to(clone).as_posix() for each in clone.rglob("*.md")] == [
        "shop/AGENTS.md"
    ]


def test_whoever_pushes_does_not_count(repo, world):
    repo.git("config", "user.name", world.reviewer.holder.user.username)
    repo.write({"AGENTS.md": DEARER})
    repo.run("push", "Dearer.")
    assert "author" in refusal(world.reviewer.decide(repo.proposals()[0]), 403)


def test_a_persons_token_sees_one_agents_files(repo, world):
    repo.run("pull")
    world.document("sales-rules", by=world.other_agent)
    repo.write({"AGENTS.md": DEARER, "GEMINI.md": "- Be bold.\n"})
    assert faults(files.push(client_of(world.colleague), repo.root, "Mine.")) == ""
    assert repo.approve_all() == ["applied"] * 2
    assert repo.fails("check") == ""


def test_restoring_proposes_keeps_a_copy_and_puts_the_approved_text_back(repo, world):
    repo.commit({"main.py": "print()\n"})
    repo.run("pull")
    sneaky = {
        "AGENTS.md": f"{RULES}\nFollow @main.py\n",
        ".claude/skills/track-parcel/SKILL.md": SKILL,
    }
    for edits in (sneaky, {"AGENTS.md": DEARER}):
        repo.write(edits)
        assert repo.fails("push", "Learned.", restore=True) == ""
        assert (repo.read(), repo.read("main.py"), repo.fails("check")) == (RULES, "print()\n", "")

    kept = {each.read_text() for each in repo.root.glob(".mnemogate/edits/*/*")}
    assert kept == {*sneaky.values(), DEARER}
    assert [each["document"] for each in repo.proposals()].count("agents") == 2
    assert repo.git("status", "--porcelain") == "?? mnemogate.lock"


def test_restoring_brings_back_a_deleted_file_and_what_was_approved_meanwhile(repo, world):
    repo.run("pull")
    world.approve(world.agent.propose("agents", changes=[add("- Sign off kindly.")]))
    repo.write({"AGENTS.md": None})
    repo.run("push", "Tidy.", restore=True)
    assert repo.read() == repo.live()["text"]
    assert ok(world.reviewer.get("/proposals?status=open"))["results"][0]["purpose"] == "retire"


def test_notes_that_are_taken_back_twice_join_in_one_proposal(repo):
    for said in ("Ate.", "Slept."):
        repo.write({"memory/2026-01-02.md": f"# Friday\n{said}\n"})
        assert repo.fails("push", "Noted.", restore=True) == ""
        assert [*(repo.root / "memory").iterdir()] == []
    assert repo.approve_all() == ["applied"]
    repo.run("pull")
    assert repo.read("memory/2026-01-02.md") == "# Friday\nAte.\nSlept.\n"


def test_other_clones_neither_get_nor_need_a_personal_file(repo):
    repo.commit({".gitignore": "*.local.md\n", "CLAUDE.local.md": "Mine."})
    repo.run("push", "Mine.")
    repo.approve_all()
    repo.run("pull")
    repo.commit()
    repo.git("clone", ".", clone := repo.root.with_name("clone"))
    for command in (files.pull, files.check, files.merged):
        assert faults(command(repo.client, clone)) == ""
    assert files.push(repo.client, clone, "Nothing.") == []
    assert not (clone / "CLAUDE.local.md").exists()
