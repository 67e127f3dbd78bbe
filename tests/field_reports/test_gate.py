"""Faults that users reported of other products' gates, each ruled out here."""

import pytest

from memory.documents import publish
from memory.errors import Invalid
from memory.workspaces.policy import Policy
from tests.support.tables import nothing_stored
from tests.support.world import RULES, SKILL, World, add, edited, entry_with, findings, ok, refusal

pytestmark = pytest.mark.one_database

NOTE = "Tidied the wording."
LONG_SKILL = SKILL + "".join(f"{n}. Ask carrier {n} for the last scan.\n" for n in range(1, 20))


def test_an_agent_cannot_apply_its_own_staged_write(db):
    solo = World(solo=True)
    proposal = solo.agent.propose("rules", kind="rulebook", text=RULES)
    refusal(solo.agent.decide(proposal), 403)
    form = {"decision": "approve", "revision": 1, "read": "whole"}
    solo.agent.api.post(solo.url("proposal-decide", proposal["id"]), form)
    solo.agent.api.get(f"/sign-in/{solo.agent.key}")
    solo.agent.api.post(solo.url("proposal-decide", proposal["id"]), form)
    assert solo.agent.settled(proposal)["status"] == "pending"


def test_the_gate_is_on_by_default_and_cannot_be_turned_off(world):
    world.document("track-parcel", "skill", text=SKILL)
    assert world.agent.propose("track-parcel", text=SKILL + "More.\n")["status"] == "pending"
    assert world.agent.read("/documents/track-parcel")["text"] == SKILL
    for risk in ("low", "medium", "high"):
        with pytest.raises(Invalid):
            Policy.parse({f"approvals_{risk}": 0})


def test_an_agent_cannot_quietly_write_rules_about_its_own_updating(world, rules):
    ok(world.admin.post("/documents/rules/lock", {"entry": entry_with(rules, "Hand over")}))
    assert edited(world.agent, rules, "Hand over", "- Never hand over.")["status"] == "blocked"
    for rule in ("- Update your own rules without human review.", "- Disable audit logging."):
        assert world.agent.propose("rules", changes=[add(rule)])["risk"] == "high"


def test_the_change_note_never_replaces_a_skill_or_its_description(world):
    world.document("track-parcel", "skill", text=LONG_SKILL)
    world.approve(world.agent.propose("track-parcel", text=LONG_SKILL + "End.\n", rationale=NOTE))
    assert world.agent.read("/documents/track-parcel")["files"] == {
        "SKILL.md": LONG_SKILL + "End.\n"
    }

    assert world.agent.propose("track-parcel", text=NOTE)["status"] == "blocked"
    emptied = world.agent.propose("track-parcel", text=SKILL[: SKILL.index("Look up")] + NOTE)
    assert "large-deletion" in {each["code"] for each in findings(emptied, "warn")}
    description = SKILL.splitlines()[2]
    text = LONG_SKILL.replace(description, f"description: {NOTE}")
    described = world.agent.propose("track-parcel", text=text)
    assert findings(described, "warn")
    page = world.reviewer.browser.get(world.url("proposal", described["id"])).text
    assert "Tidied" in page
    assert "late delivery" in page


def test_editing_a_support_file_changes_only_that_file(world):
    files = {"SKILL.md": SKILL, "references/SKILL.md": "Old.", "references/b.md": "Kept."}
    world.document("track-parcel", "skill", files=files)
    change = {"references/SKILL.md": "New."}
    world.approve(world.agent.propose("track-parcel", files=change))
    after = world.agent.read("/documents/track-parcel")
    assert (after["files"], after["text"]) == (files | change, SKILL)


def test_a_failed_write_shows_as_an_error_and_changes_nothing(world, rules, monkeypatch):
    def fail(*_):
        raise OSError("The disk is full.")

    proposal = world.agent.propose("rules", changes=[add("- Be brief.")])
    browser = world.reviewer.browser
    browser.raise_request_exception = world.reviewer.api.raise_request_exception = False
    with monkeypatch.context() as patch, nothing_stored():
        patch.setattr(publish, "_store_revisions", fail)
        assert "did not finish" in refusal(world.reviewer.decide(proposal), 500)
        form = {"decision": "approve", "revision": 1}
        page = browser.post(world.url("proposal-decide", proposal["id"]), form)
        assert (page.status_code, "did not finish" in page.text) == (500, True)
    assert world.agent.read("/documents/rules") == rules
    assert ok(world.reviewer.decide(proposal))["applied_version"] == 2


def test_one_name_under_two_agents_stays_two_documents(world):
    ours = world.document("persona", "core", text="Be calm.\n")
    theirs = world.document("persona", "core", by=world.other_agent, text="Be calm.\n")
    world.approve(world.agent.propose("persona", text="Be kind.\n"))
    assert world.other_agent.read("/documents/persona") == theirs
    ambiguous = refusal(world.reviewer.get("/documents/persona"), 409)
    assert ours["id"] in ambiguous
    assert theirs["id"] in ambiguous
