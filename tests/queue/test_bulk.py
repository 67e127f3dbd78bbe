import pytest

from governance.proposals.gate import merge_queue
from memory.errors import Conflict
from memory.jobs.runner import drain
from memory.workspaces.actions import members
from tests.audit.support import faults
from tests.queue.support import adding, status
from tests.support.world import RULES, add, findings, ok, refusal

TEXTS = ("- Spell out dates.", "- Offer a voucher for late parcels.", "- Sign with your name.")


@pytest.fixture
def clean(world, rules):
    return [adding(world, text) for text in TEXTS]


def send(caller, route, proposals, **body):
    body["proposals"] = {each["id"]: each["revision"] for each in proposals}
    return caller.post(f"/proposals/{route}", body)


def outcome(world, batch):
    drain()
    return world.reviewer.read(f"/proposals/approvals/{batch['id']}")


def version(world):
    return world.agent.read("/documents/rules")["version"]


def test_all_apply_in_the_reviewers_name_and_the_log_verifies(world, clean):
    batch = ok(send(world.reviewer, "approvals", clean))
    assert (batch["status"], version(world)) == ("checking", 1)
    assert outcome(world, batch)["status"] == "applied"
    assert all(text in world.agent.read("/documents/rules")["text"] for text in TEXTS)
    assert [len(world.agent.settled(each)["decisions"]) for each in clean] == [1, 1, 1]
    assert faults(world) == ""


def test_two_that_are_clean_alone_but_contradict_stop_all(world, clean):
    opposite = adding(world, "- Never offer a voucher for late parcels.")
    assert not findings(opposite, "warn")
    failed = outcome(world, ok(send(world.reviewer, "approvals", [*clean, opposite])))
    assert (failed["status"], failed["proposal"], version(world)) == ("failed", opposite["id"], 1)
    assert all(world.agent.settled(each)["decisions"] == [] for each in clean)


def test_a_contradiction_between_two_documents_stops_all(world, clean):
    world.document("persona", "core", text=RULES.replace("customer", "caller"))
    opposite = world.agent.propose(
        "persona", changes=[add("Never offer a voucher for late parcels.")]
    )
    assert (
        outcome(world, ok(send(world.reviewer, "approvals", [*clean, opposite])))["status"]
        == "failed"
    )


def test_a_revision_that_comes_in_meanwhile_stops_all(world, clean):
    batch = ok(send(world.reviewer, "approvals", clean))
    body = {"base_version": 1, "rationale": "Other.", "changes": [add("- Mock them.")]}
    ok(world.agent.post(f"/proposals/{clean[2]['id']}/revisions", body))
    assert (outcome(world, batch)["proposal"], version(world)) == (clean[2]["id"], 1)


def test_a_failure_while_applying_undoes_the_earlier_ones(world, clean, monkeypatch):
    real = merge_queue.apply_as_checked

    def fail_on_the_last(actor, proposal_id):
        if proposal_id == clean[2]["id"]:
            raise Conflict("No.")
        real(actor, proposal_id)

    monkeypatch.setattr(merge_queue, "apply_as_checked", fail_on_the_last)
    assert outcome(world, ok(send(world.reviewer, "approvals", clean)))["status"] == "failed"
    assert ([status(world, each) for each in clean], version(world)) == (["pending"] * 3, 1)


def test_a_reviewer_who_is_removed_meanwhile_applies_nothing(world, clean):
    ok(send(world.colleague, "approvals", clean))
    members.remove_member(world.operator, world.colleague.holder.user_id)
    drain()
    assert version(world) == 1


def test_only_what_is_clean_and_only_by_a_reviewer(world, clean):
    warned = adding(world, "- Copy in pat@acme-mail.com.")
    high = world.agent.propose("more", kind="rulebook", text="- Be brief.\n")
    assert "warning" in refusal(send(world.reviewer, "approvals", [*clean, warned]), 409)
    assert "high risk" in refusal(send(world.reviewer, "approvals", [high]), 409)
    refusal(send(world.reviewer, "approvals", []), 400)
    for caller in (world.agent, world.viewer):
        refusal(send(caller, "approvals", clean), 403)
        refusal(send(caller, "rejections", clean), 403)
    page = world.reviewer.browser.get(world.url("queue-approve"))
    assert [each.screen.proposal.id for each in page.context["readings"]] == [
        p["id"] for p in clean
    ]
    assert all(text in page.text for text in TEXTS)
    world.set_policy(approvals_low=2)
    assert "more than your approval" in refusal(send(world.reviewer, "approvals", clean), 409)


def test_bulk_rejection_is_all_or_none_and_gives_each_the_reason(world, clean):
    refusal(send(world.reviewer, "rejections", [*clean[:2], clean[2] | {"revision": 2}]), 409)
    assert status(world, clean[0]) == "pending"
    ok(send(world.reviewer, "rejections", clean, reason="Not now."))
    assert {world.agent.settled(each)["decisions"][0]["reason"] for each in clean} == {"Not now."}


def test_the_page_says_which_to_untick_and_remembers_the_choice_after_a_failure(world, clean):
    browser, url = world.reviewer.browser, world.url("queue-approve")
    opposite = adding(world, "- Never offer a voucher for late parcels.")
    ok(world.colleague.decide(clean[0], "reject"))
    ticked = [f"{each['id']}@1@{n}" for n, each in enumerate([*clean[:2], opposite], 1)]
    assert "Untick number 1" in browser.post(url, {"proposal": ticked}).text
    batch = browser.post(url, {"proposal": ticked[1:]}).url.rpartition("/")[2]
    drain()
    assert browser.get(url, {"after": batch}).context["ticked"] == {clean[1]["id"]}
