import pytest

from tests.support.tables import nothing_stored
from tests.support.world import (
    RULES,
    SKILL,
    add,
    edited,
    entry_with,
    findings,
    ok,
    refusal,
    replace,
)


def test_a_new_document_does_not_exist_until_it_is_applied(world):
    body = {"document": "rules", "kind": "rulebook", "text": RULES, "rationale": "A start."}
    response = world.agent.post("/proposals", body)
    made = response.json()
    assert (response.status_code, made["status"], made["document_id"]) == (201, "checking", None)
    assert {check["status"] for check in made["checks"]} == {"pending", "skipped"}
    assert world.agent.settled(made)["status"] == "pending"
    refusal(world.agent.get("/documents/rules"), 404)

    applied = world.approve(made)
    document = world.agent.read("/documents/rules")
    assert (applied["document_id"], applied["applied_version"]) == (document["id"], 1)
    assert (document["text"], document["owner"]) == (RULES, world.agent.holder.id)


def test_all_four_operations_in_one_proposal(world):
    live = world.document(text="- One\n- Two\n- Three\n- Four\n")
    changes = [
        add("- First", after=None),
        add("- Last"),
        replace(live, "One", "- Uno"),
        {"op": "remove", "entry": entry_with(live, "Two")},
        {"op": "move", "entry": entry_with(live, "Four"), "after": entry_with(live, "One")},
    ]
    world.approve(world.agent.propose("rules", changes=changes))
    after = world.agent.read("/documents/rules")
    assert after["text"] == "- First\n- Uno\n- Four\n- Three\n- Last\n"
    assert entry_with(after, "Uno") == entry_with(live, "One")


def test_a_whole_text_becomes_changes_to_entries(world, rules):
    proposal = world.agent.propose("rules", text=RULES.replace("$50", "$60"))
    [edit] = world.reviewer.read(f"/proposals/{proposal['id']}/diff")["edits"]
    assert (edit["op"], edit["entry"]) == ("replace", entry_with(rules, "Refund"))


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"text": "- New"}, 400, "base_version"),
        ({"text": "- New", "base_version": 2}, 400, "base_version"),
        ({"text": RULES, "base_version": 1}, 400, "changes nothing"),
        ({"text": "- New", "base_version": 1, "kind": "core"}, 400, "is a rulebook"),
        ({"text": "- New", "document": "other"}, 404, "kind"),
        ({"text": "", "document": "other", "kind": "core"}, 400, "empty"),
        ({"text": " \n\n", "document": "other", "kind": "core"}, 400, "empty"),
        ({"text": "A", "document": "other", "kind": "core", "base_version": 1}, 400, "not exist"),
    ],
)
def test_what_cannot_be_proposed(world, rules, body, status, cause):
    with nothing_stored():
        response = world.agent.post("/proposals", {"document": "rules", "rationale": "Why."} | body)
    assert cause in refusal(response, status)


def test_viewers_and_compliance_members_do_not_propose(world):
    body = {"document": "rules", "kind": "rulebook", "text": RULES, "rationale": "Why."}
    for person in (world.viewer, world.officer):
        refusal(person.post("/proposals", body), 403)


def test_risk_follows_kind_reach_and_findings(world, rules):
    agent = world.agent
    risks = {
        "addition": agent.propose("rules", changes=[add("- Be brief.")]),
        "edit": edited(agent, rules, "Greet", "- Greet the customer warmly."),
        "warning": agent.propose("rules", changes=[add("- Copy in ann.lee@acme-mail.com.")]),
        "new skill": agent.propose("track-parcel", kind="skill", text=SKILL),
        "new core": agent.propose("persona", kind="core", text="Be calm."),
        "person's new core": world.reviewer.propose("persona", kind="core", text="Be calm."),
    }
    assert {name: proposal["risk"] for name, proposal in risks.items()} == {
        "addition": "medium",
        "edit": "medium",
        "warning": "medium",
        "new skill": "medium",
        "new core": "high",
        "person's new core": "medium",
    }


@pytest.mark.parametrize("opener", ["```\ncode", "<!-- aside"])
def test_swallowing_neighbours_blocks(world, rules, opener):
    proposal = world.agent.propose("rules", changes=[add(opener, after=entry_with(rules, "Greet"))])
    assert proposal["status"] == "blocked"


@pytest.mark.parametrize("how", ["add", "replace", "text"])
def test_a_span_counts_code_points_of_the_entry_as_submitted(world, rules, how):
    address = "ann.lee@acme-mail.com"
    text = f"- 👩‍👩‍👧 Cafe\u0301 顧客\r\n  writes to {address} first."
    content = {
        "add": {"changes": [add(text)]},
        "replace": {"changes": [replace(rules, "Greet", text)]},
        "text": {"text": RULES.replace("- Greet the customer by name.", text)},
    }[how]
    [finding] = findings(world.agent.propose("rules", **content), verifier="personal-data")
    assert text[finding["start"] : finding["end"]] == address


def test_an_agent_is_capped_but_may_still_repeat(world, rules):
    world.set_policy(open_proposals_per_agent=1)
    first = world.agent.propose("rules", changes=[add("- One")])
    body = {"document": "rules", "base_version": 1, "rationale": "Why."}
    assert "cap" in refusal(world.agent.post("/proposals", body | {"changes": [add("- Two")]}), 429)
    assert world.agent.post("/proposals", body | {"changes": [add("- One")]}).status_code == 200
    ok(world.agent.post(f"/proposals/{first['id']}/withdraw"))
    assert world.agent.post("/proposals", body | {"changes": [add("- Two")]}).status_code == 201
