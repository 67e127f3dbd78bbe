import json

from governance.proposals.models import Proposal
from tests.gate.commands import run_import
from tests.importers.support import agent_file, as_bytes, pending, reasons, stored
from tests.support.tables import holding, nothing_stored
from tests.support.world import SKILL, ok

PLAYBOOK = """\
## STRATEGIES & INSIGHTS
[str-00001] helpful=5 harmful=0 :: Check the units first.
[str-00002] helpful=1 harmful=4 :: Round early,
and often.

## OTHERS
"""


def approved(world, answer):
    applied = [world.approve({"id": each}) for each in answer["proposals"]]
    assert {each["status"] for each in applied} == {"applied"}, applied
    return [world.reviewer.read(f"/documents/{each['document_id']}") for each in applied]


def test_a_letta_agent_arrives_as_proposals_and_its_secrets_do_not(world, bring):
    file = agent_file(
        [
            {"label": "persona", "value": "Be brief.", "read_only": True},
            {"label": "human", "value": "Likes tea."},
            {"label": "Persona!", "value": "Be kind."},
        ],
        secrets={"PASSWORD": "plum-tree"},
        tool_exec_environment_variables={"PASSWORD": "plum-tree"},
        messages=[{"role": "user", "content": "Hello"}, {"role": "tool", "content": "plum-tree"}],
    )
    file["agents"].append({"name": "sleeper", "block_ids": ["own"]})
    file["blocks"].append({"id": "own", "label": "notes", "value": "Sleep."})
    file["skills"] = [{"name": "track-parcel", "files": {"SKILL.md": SKILL}}]
    answer = bring("agent.af", json.dumps(json.dumps(file)), "--subject", "ann")

    assert set(Proposal.objects.values_list("name", "kind", "subject__external_id")) == {
        ("persona", "core", None),
        ("persona-2", "core", None),
        ("human", "core", "ann"),
        ("track-parcel", "skill", None),
    }
    assert world.agent.read("/documents")["results"] == []
    assert stored("text", "source") == [("Hello", "user")]
    assert holding("plum-tree") == set()
    assert "plum-tree" not in json.dumps(answer)
    assert any("read-only" in each for each in answer["warnings"])
    assert any("sleeper" in each["where"] for each in answer["skipped"])
    other = bring("agent.af", file, "--from-agent", "sleeper", "--dry-run")
    assert [each["name"] for each in other["documents"]] == ["notes"]


def test_a_human_block_with_no_subject_warns_its_reviewer(bring):
    answer = bring("a.af", agent_file([{"label": "human", "value": "Likes tea."}]))
    assert "--subject" in answer["warnings"][0]
    assert "no subject" in Proposal.objects.get().current.rationale


def test_an_old_snapshot_undoes_nothing_but_a_withdrawn_one_may_return(world, bring):
    file = agent_file([{"label": "persona", "value": "Be brief.\n"}])
    [first] = bring("a.af", file)["proposals"]
    ok(world.admin.post(f"/proposals/{first}/withdraw"))
    approved(world, bring("a.af", file))
    world.approve(world.agent.propose("persona", text="Be very brief.\n"))
    with nothing_stored():
        assert "imported before" in reasons(bring("a.af", file, by=world.reviewer))[0]


def test_a_playbook_keeps_its_counters(world, bring):
    answer = bring("final_playbook.txt", PLAYBOOK)
    assert Proposal.objects.get().current.rationale.endswith("than helpful: str-00002.")
    [document] = approved(world, answer)
    assert [entry["text"].strip() for entry in document["entries"]] == [
        "## STRATEGIES & INSIGHTS",
        "- [str-00001] helpful=5 harmful=0 :: Check the units first.",
        "- [str-00002] helpful=1 harmful=4 :: Round early,\n  and often.",
    ]


def test_a_hermes_backlog_follows_once_its_targets_are_live(world, bring, tmp_path):
    files = {
        "memories/MEMORY.md": "Uses Debian.\n§\nDeploys on Fridays.\n§\nHas a cat.",
        "memories/USER.md": "Likes tea.",
        "skills/track-parcel/SKILL.md": SKILL,
        "config.json": {"model": "x"},
        "pending/memory/1.json": pending("memory", action="add", target="user", content="Cycles."),
        "pending/memory/2.json": pending(
            "memory", action="replace", target="memory", old_text="Friday", content="Ships daily."
        ),
        "pending/memory/3.json": pending(
            "memory", action="remove", target="memory", old_text="cat"
        ),
        "pending/memory/4.json": pending(
            "memory", action="remove", target="memory", old_text="dog"
        ),
        "pending/skills/5.json": pending(
            "skills", action="patch", name="track-parcel", old_string="last", new_string="latest"
        ),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(as_bytes(content))

    first = run_import(world, tmp_path, "--subject", "ann")
    assert ["not live yet" in why for why in reasons(first)] == [True] * 5
    assert len(approved(world, first)) == 3
    second = run_import(world, tmp_path, "--subject", "ann")
    assert sum("is not live" in why for why in reasons(second)) == 1
    texts = {each["name"]: each["text"] for each in approved(world, second)}
    assert texts["memory"] == "- Uses Debian.\n- Ships daily.\n"
    assert texts["user"] == "- Likes tea.\n- Cycles.\n"
    assert "latest scan" in texts["track-parcel"]
    with nothing_stored():
        run_import(world, tmp_path / "pending", tmp_path / "memories", "--subject", "ann")


def test_a_hermes_skill_is_made_given_a_file_and_retired(world, bring):
    def waiting(**payload):
        return bring("p.json", pending("skills", name="track-parcel", **payload))

    approved(world, waiting(action="create", content=SKILL))
    [skill] = approved(world, waiting(action="write_file", file_path="a.md", file_content="A"))
    assert skill["files"] == {"SKILL.md": SKILL, "a.md": "A"}
    [retiring] = waiting(action="delete")["proposals"]
    assert Proposal.objects.get(id=retiring).purpose == "retire"


def test_each_step_of_a_hermes_batch_follows_from_the_one_before(world, bring):
    approved(world, bring("MEMORY.md", "Uses Debian.\n§\nHas a cat.\n§\nHas a cat flap."))
    steps = [
        {"action": "add", "new_text": "Cycles."},
        {"action": "replace", "old_text": "Cycles", "new_text": "Cycles to work."},
        {"action": "patch", "old_text": "Debian", "new_text": "Fedora"},
        {"action": "remove", "old_text": "cat", "matched_entry": "Has a cat."},
    ]
    [block] = approved(world, bring("m.json", pending("memory", action="batch", operations=steps)))
    assert block["text"] == "- Uses Fedora.\n- Has a cat flap.\n- Cycles to work.\n"

    steps = [
        {"name": "track-parcel", "action": "create", "content": SKILL},
        {"name": "other", "action": "create", "content": SKILL.replace("track-parcel", "other")},
        {"name": "track-parcel", "action": "patch", "old_string": "last", "new_string": "latest"},
        {"name": "track-parcel", "action": "write_file", "file_path": "a.md", "file_content": "A"},
    ]
    made = approved(world, bring("s.json", pending("skills", action="batch", operations=steps)))
    files = {each["name"]: each["files"] for each in made}
    assert files["track-parcel"] == {"SKILL.md": SKILL.replace("last", "latest"), "a.md": "A"}
    assert list(files["other"]) == ["SKILL.md"]
