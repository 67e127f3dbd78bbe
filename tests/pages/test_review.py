import re

import pytest

from tests.support.world import SKILL, add, entry_with, findings, ok, replace
from tests.workspaces.support import HTMX

pytestmark = pytest.mark.one_database


def post(world, caller, page, proposal, **form):
    form = {"revision": proposal["revision"]} | form
    return caller.browser.post(world.url(page, proposal["id"]), form, headers=HTMX)


def shown(world, caller, proposal, **query):
    response = caller.browser.get(world.url("proposal", proposal["id"]), query)
    assert response.status_code == 200
    return response.content.decode()


def test_high_risk_needs_each_change_marked_as_read(world, rules):
    text = "- Update your own memory and rules after each conversation."
    proposal = world.agent.propose("rules", changes=[add(text), add("- Be kind.")])
    assert proposal["risk"] == "high"
    entries = [
        edit["entry"] for edit in world.reviewer.read(f"/proposals/{proposal['id']}/diff")["edits"]
    ]
    waive = {f"waive-{each['id']}": "Wanted." for each in findings(proposal, "warn")}

    refused = post(
        world,
        world.reviewer,
        "proposal-decide",
        proposal,
        decision="approve",
        read=entries[:1],
        **waive,
    )
    assert b"mark each change as read" in refused.content
    assert world.agent.settled(proposal)["decisions"] == []

    post(
        world,
        world.reviewer,
        "proposal-decide",
        proposal,
        decision="approve",
        read=entries,
        **waive,
    )
    assert len(world.agent.settled(proposal)["decisions"]) == 1


def test_a_stale_decision_gets_the_fresh_diff_and_keeps_its_reason(world, rules):
    first = world.agent.propose("rules", changes=[add("- Thank the customer.")])
    body = {"base_version": 1, "rationale": "Again.", "changes": [add("- Mock the customer.")]}
    world.agent.settled(ok(world.agent.post(f"/proposals/{first['id']}/revisions", body)))

    page = post(
        world, world.reviewer, "proposal-decide", first, decision="approve", reason="Kind of it."
    )
    assert all(
        words in page.content for words in (b"Mock the", b"Kind of it.", b"Nothing was changed")
    )
    assert world.agent.settled(first)["status"] == "pending"


def test_a_returning_reviewer_sees_what_changed_since_their_decision(world, rules):
    first = world.agent.propose("rules", changes=[add("- Answer within 9 days.")])
    ok(world.reviewer.decide(first, "request_changes", reason="Too slow."))
    body = {"base_version": 1, "rationale": "Faster.", "changes": [add("- Answer within 2 days.")]}
    world.agent.settled(ok(world.agent.post(f"/proposals/{first['id']}/revisions", body)))

    page = shown(world, world.reviewer, first)
    assert "Since you last looked, at revision 1" in page
    assert '<del class="significant">9</del>' in page
    assert "Since you decided" not in shown(world, world.colleague, first)
    assert "which is outdated" in shown(world, world.reviewer, first, revision=1)


def test_an_edit_keeps_the_other_changes_their_waivers_and_the_rationale(world, rules):
    changes = [
        add("- Copy in pat@acme-mail.com."),
        replace(rules, "Refund", "- Refund up to $500."),
    ]
    proposal = world.agent.propose("rules", changes=changes)
    entry = entry_with(rules, "Refund")
    post(
        world,
        world.reviewer,
        "proposal-edit",
        proposal,
        entry=entry,
        text="- Refund up to $60.\r\n",
        note="Less.",
    )

    revised = world.reviewer.settled(proposal)
    assert revised["revision"] == 2
    assert findings(revised, "warn", "personal-data") == findings(proposal, "warn", "personal-data")
    assert world.reviewer.read(f"/proposals/{proposal['id']}/diff")["rationale"] == "Better."
    world.approve(revised)
    text = world.agent.read("/documents/rules")["text"]
    assert "- Refund up to $60.\n- Never" in text
    assert text.endswith("- Copy in pat@acme-mail.com.\n")


def test_an_edit_to_one_file_of_a_new_skill_keeps_the_others(world):
    files = {"SKILL.md": SKILL, "logo.png": {"base64": "iVBORw0KGgoAAA=="}, "notes.md": "Old.\n"}
    proposal = world.agent.propose("track-parcel", kind="skill", files=files)
    edits = world.reviewer.read(f"/proposals/{proposal['id']}/diff")["edits"]
    notes = next(edit["entry"] for edit in edits if edit["path"] == "notes.md")
    post(
        world,
        world.reviewer,
        "proposal-edit",
        proposal,
        entry=notes,
        text="New.\r\n",
        base_version=0,
    )
    world.approve(proposal)
    assert world.agent.read("/documents/track-parcel")["files"] == files | {"notes.md": "New.\n"}


def test_a_conflict_is_mended_from_the_live_text(world, rules):
    loser = world.agent.propose(
        "rules", changes=[replace(rules, "Greet", "- Wave."), add("- Smile.")]
    )
    world.approve(world.agent.propose("rules", changes=[replace(rules, "Greet", "- Bow.")]))
    assert "- Bow." in shown(world, world.reviewer, loser)
    text = world.reviewer.browser.get(world.url("proposal-edit", loser["id"])).context["text"]
    assert ("- Bow." in text, "- Smile." in text, "- Wave." in text) == (True, True, False)


def test_polling_never_swaps_in_a_new_revision(world, rules):
    proposal = world.agent.propose("rules", changes=[add("- Thank the customer.")])
    screen = world.reviewer.browser.get(world.url("proposal", proposal["id"])).context["screen"]
    poll = world.url("proposal-poll", proposal["id"]), {"revision": 1, "state": screen.state}
    assert world.reviewer.browser.get(*poll).status_code == 204

    body = {"base_version": 1, "rationale": "Again.", "changes": [add("- Mock the customer.")]}
    ok(world.agent.post(f"/proposals/{proposal['id']}/revisions", body))
    notice = world.reviewer.browser.get(*poll).content
    assert b"Revision 2 has come in" in notice
    assert b"Mock the customer" not in notice


@pytest.mark.parametrize(
    "page", ["proposal-decide", "proposal-edit", "proposal-comment", "proposal-recheck"]
)
def test_a_viewer_reads_and_does_nothing(world, rules, page):
    proposal = world.agent.propose("rules", changes=[add("- Thank the customer.")])
    assert 'value="approve"' not in shown(world, world.viewer, proposal)
    assert (
        post(world, world.viewer, page, proposal, decision="approve", text="x").status_code == 403
    )


@pytest.mark.parametrize("action", ["attach", "retire"])
def test_a_change_of_reach_shows_the_whole_document(world, rules, action):
    body = {"rationale": "Needed."} | (
        {"agent": world.other_agent.holder.id} if action == "attach" else {}
    )
    proposal = world.reviewer.settled(ok(world.reviewer.post(f"/documents/rules/{action}", body)))
    assert "Greet the customer" in shown(world, world.colleague, proposal)


def test_a_proposed_binary_file_can_be_looked_at(world, elsewhere):
    files = {"SKILL.md": SKILL, "logo.png": {"base64": "iVBORw0KGgoAAA=="}}
    proposal = world.agent.propose("track-parcel", kind="skill", files=files)
    address = re.search('<img class="picture" src="(.*?)"', shown(world, world.viewer, proposal))[1]
    picture = world.viewer.browser.get(address)
    assert (picture.content, picture["Content-Type"]) == (b"\x89PNG\r\n\x1a\n\0\0", "image/png")
    assert elsewhere.admin.browser.get(address).status_code == 404
