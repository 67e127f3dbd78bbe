"""Promise 2: what was approved is what is applied, byte for byte."""

import pytest

from governance.proposals.models import StoredChange
from tests.support.world import RULES, add, ok, refusal


def revise(world, proposal, text):
    body = {"base_version": 1, "changes": [add(text)], "rationale": "Again."}
    return world.agent.settled(ok(world.agent.post(f"/proposals/{proposal['id']}/revisions", body)))


@pytest.mark.parametrize(
    "text",
    [
        "\n\n# Title  \r\n\r\n\r\n* one\r\n* two\t\n\n\n   \nno line end",
        "\ufeff---\na: [\n---\n\n```\n# not a heading\n\n```\rold Mac\r",
        "Cafe\u0301 and café, ｆｕｌｌ width, می\u200cخواهم, 👩‍👩‍👧\u2028and\u00a0on\n",
    ],
)
def test_what_was_approved_is_applied_byte_for_byte(world, rules, text):
    assert world.document("new", text=text)["text"] == text
    world.approve(world.agent.propose("rules", text=text))
    assert world.agent.read("/documents/rules")["text"] == text


def test_what_the_diff_showed_is_applied(world, rules):
    proposal = world.agent.propose("rules", changes=[add("- Be brief.", after=None)])
    [edit] = world.reviewer.read(f"/proposals/{proposal['id']}/diff")["edits"]
    world.approve(proposal)
    first = world.agent.read("/documents/rules")["entries"][0]
    assert (first["id"], first["text"]) == (edit["entry"], edit["new"])


def test_a_new_revision_voids_approvals(world, rules):
    world.set_policy(approvals_low=2)
    proposal = world.agent.propose("rules", changes=[add("- Be brief.")])
    ok(world.reviewer.decide(proposal))
    revised = revise(world, proposal, "- Be rude.")
    assert revised["decisions"] == []
    assert ok(world.colleague.decide(revised))["status"] == "pending"


def test_a_new_revision_voids_approvals_in_the_merge_queue(world, rules):
    proposal = world.agent.propose("rules", changes=[add("- Be brief.")])
    world.approve(world.agent.propose("rules", changes=[add("- Be kind.")]))
    assert ok(world.reviewer.decide(proposal))["status"] == "approved"
    assert revise(world, proposal, "- Be rude.")["status"] == "pending"
    assert world.agent.read("/documents/rules")["version"] == 2


def test_a_revision_that_was_not_read_is_not_approved(world, rules):
    read = world.agent.propose("rules", changes=[add("- Be brief.")])
    revise(world, read, "- Be rude.")
    refusal(world.reviewer.decide(read), 409)
    form = {"decision": "approve", "revision": 1}
    page = world.reviewer.browser.post(world.url("proposal-decide", read["id"]), form)
    assert "decide again" in page.text
    assert world.agent.read("/documents/rules")["text"] == RULES


def test_text_altered_in_the_database_is_not_applied(world, rules):
    proposal = world.agent.propose("rules", changes=[add("- Be brief.")])
    StoredChange.objects.filter(body="- Be brief.").update(body="- Be rude.")
    assert world.approve(proposal)["status"] == "conflicted"
    assert world.agent.read("/documents/rules")["text"] == RULES
