"""Tools' own files and skills' folders, from import to runs and exports."""

from base64 import b64decode

from tests.gate.commands import run_import
from tests.gate.test_share import ask
from tests.importers.support import reasons
from tests.importers.test_documents import approved
from tests.support.world import SKILL, findings, ok, refusal

SETTINGS = '{"permissions": {"deny": ["Read(.env)"]}}\r\n'


def test_a_file_keeps_its_bytes_is_checked_and_reaches_no_run(world, bring):
    [file] = approved(world, bring(".claude/settings.json", SETTINGS.encode("utf-16")))
    assert (file["kind"], file["path"]) == ("file", ".claude/settings.json")
    assert (file["text"], file["files"]) == (SETTINGS, {"settings.json": SETTINGS})
    [exported] = world.agent.read(f"/documents/{file['id']}/files")["files"]
    assert b64decode(exported["base64"]) == SETTINGS.encode("utf-16")
    run = ok(world.agent.post("/runs"))
    assert (run["system"], run["documents"]) == ("", [])

    emptied = world.agent.propose(file["id"], text="")
    assert emptied["risk"] == "high"
    assert findings(emptied, "warn", "tool-settings")[0]["code"] == "restriction-removed"
    second = {"document": file["id"], "base_version": 1, "rationale": "x", "files": {"b": ""}}
    assert refusal(world.agent.post("/proposals", second), 400)
    retiring = ok(ask(world.admin, file, "retire"))
    assert findings(world.admin.settled(retiring), "warn", "tool-settings")


def test_a_second_import_goes_by_path_and_by_the_approved_list(world, bring, tmp_path):
    (tmp_path / ".git").mkdir()
    [first] = approved(world, bring("company/RULES.md", "- Be brief.\n", "--name", "company"))
    [again] = approved(world, bring("company/RULES.md", "- Be brief.\n- Be kind.\n"))
    assert (again["id"], again["path"], again["version"]) == (first["id"], "company/RULES.md", 2)
    approved(world, bring("AGENTS.md", "- Run the tests.\n"))
    [nested] = approved(world, bring("pkg/AGENTS.md", "- Use tabs.\n"))
    assert (nested["name"], nested["version"]) == ("pkg-agents", 1)
    approved(world, bring(".mnemogate.json", {"exempt": ["pkg/"]}))
    assert "The agent's .mnemogate.json exempts it." in reasons(run_import(world, tmp_path))


def test_an_import_completes_a_path_that_was_remembered_in_part(world, bring, tmp_path):
    [first] = approved(world, bring("company/RULES.md", "- Be brief.\n"))
    (tmp_path / ".git").mkdir()
    [again] = approved(world, run_import(world, tmp_path / "company/RULES.md"))
    assert (first["path"], again["path"]) == ("RULES.md", "company/RULES.md")
    assert again["id"] == first["id"]


def test_an_agents_new_file_needs_a_path_and_is_high_risk(world):
    new = {"document": "notes", "kind": "file", "rationale": "x", "text": ""}
    assert "path" in refusal(world.agent.post("/proposals", new), 400)
    proposal = ok(world.agent.post("/proposals", new | {"path": "memory/2026-01-05.md"}))
    assert proposal["risk"] == "high"
    assert world.approve(proposal)["status"] == "applied"
    assert world.agent.read("/documents/notes")["files"] == {"2026-01-05.md": ""}


def test_a_skill_keeps_its_folder_and_a_namesake_is_not_shared_unseen(world, bring):
    text = SKILL.replace("---\n", "---\ndisable-model-invocation: true\n", 1)
    [skill] = approved(world, bring(".agents/skills/x/SKILL.md", text))
    assert (skill["path"], skill["location"], skill["user_only"]) == ("x", ".agents/skills/x", True)
    assert ok(world.agent.post("/runs"))["system"] == ""

    shared = world.document(skill["name"], "skill", by=world.other_agent, text=SKILL)
    sharing = world.admin.settled(ok(ask(world.admin, shared, "attach", agent="support")))
    assert [each["code"] for each in findings(sharing, "warn")] == ["name-taken"]
