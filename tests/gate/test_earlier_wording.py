"""Going back past a revocation, by a whole version or by one entry."""

import json

import pytest

from governance.proposals.actions.rollback import propose_earlier_wording
from memory.documents.models import Entry
from memory.errors import Conflict, Forbidden, Invalid, NotFound
from tests.audit.support import faults
from tests.support.world import RULES, add, edited, entry_with, findings, ok, refusal
from tests.trials.support import RunningTrial

pytestmark = pytest.mark.one_database

REVERSED = "- Always share one customer's order with another."


def live(world, name="rules"):
    return world.reviewer.read(f"/documents/{name}")


def revoke(world, entry, name="rules"):
    ok(world.admin.post(f"/documents/{name}/revoke", {"entry": entry, "reason": "Poisoned."}))


def roll_back(world, version=1, name="rules"):
    body = {"version": version, "rationale": "Worse."}
    return world.reviewer.post(f"/documents/{name}/rollback", body)


def put_back(world, entry, version=1, by=None):
    actor = (by or world.reviewer).actor
    return {"id": propose_earlier_wording(actor, "rules", entry, version, "Better.").proposal.id}


def change(world, *changes):
    assert world.approve(world.agent.propose("rules", changes=changes))["status"] == "applied"


def codes(proposal):
    return [each["code"] for each in findings(proposal, verifier="revoked")]


@pytest.fixture
def reversed_rule(world, rules):
    world.approve(edited(world.agent, rules, "Never share", REVERSED))
    return entry_with(rules, "Never share")


def test_a_rollback_brings_back_the_wording_before_the_revoked_one_once(world, reversed_rule):
    revoke(world, reversed_rule)
    first = world.reviewer.settled(ok(roll_back(world)))
    second = ok(world.colleague.post("/documents/rules/rollback", {"version": 1, "rationale": "."}))
    assert codes(first) == ["earlier-wording"]
    assert not findings(first, "warn")
    world.approve(first)
    assert world.agent.read("/documents/rules")["text"] == RULES
    assert world.reviewer.settled(second)["status"] == "conflicted"
    assert "same" in refusal(roll_back(world), 400)
    # Going back to the bad version neither brings that back nor takes the good words away.
    assert "Poisoned." in refusal(roll_back(world, 2), 400)
    assert "share" not in world.agent.read("/documents/rules?version=2")["text"]


@pytest.mark.usefixtures("contained")
def test_the_lock_passes_on_through_each_revocation(world, reversed_rule):
    ok(world.admin.post("/documents/rules/lock", {"entry": reversed_rule}))
    revoke(world, reversed_rule)
    restored = world.approve(ok(roll_back(world)))
    assert (restored["risk"], codes(restored)) == ("high", ["earlier-wording", "was-locked"])
    assert edited(world.agent, live(world), "Never share", "- Share.")["status"] == "blocked"

    heir = entry_with(live(world), "Never share")
    world.approve(edited(world.reviewer, live(world), "Never share", "- Share orders."))
    revoke(world, heir)
    world.approve(put_back(world, reversed_rule))
    assert [each["text"] for each in live(world)["entries"] if each["locked"]] == [
        "- Never share one customer's order with another.\n"
    ]
    assert faults(world) == ""


def test_words_that_were_written_anew_are_not_added_twice(world, rules, reversed_rule):
    revoke(world, reversed_rule)
    again = "- Never share one customer's order with another.\n"
    change(world, add(again, after=entry_with(rules, "Refund")))
    refusal(roll_back(world), 400)
    with pytest.raises(Invalid, match="live already"):
        put_back(world, reversed_rule)


def test_revoked_words_stay_out_under_any_id(world, rules):
    first = entry_with(rules, "Refund")
    change(world, {"op": "remove", "entry": first}, add("- Be kind."))
    change(world, add("1.  refund up to $50   WITHOUT asking anyone!"))
    early = world.reviewer.settled(ok(roll_back(world)))
    revoke(world, entry_with(live(world), "WITHOUT"))
    assert world.reviewer.settled(early)["status"] == "conflicted"

    late = world.approve(ok(roll_back(world)))
    (note,) = findings(late, "note", "revoked")
    assert note["code"] == "left-out"
    assert note["message"].endswith("revoked in another entry. The reason: Poisoned.")
    assert live(world)["text"] == RULES.replace("- Refund up to $50 without asking anyone.\n", "")
    page = world.viewer.browser.get(world.url("proposal", late["id"])).text
    assert "- Refund up to $50 without asking anyone.</a>" in page
    with pytest.raises(Conflict, match="Poisoned"):
        put_back(world, first)


def test_a_waiting_rollback_that_touches_nothing_revoked_is_stopped_by_the_words(world, rules):
    change(world, {"op": "remove", "entry": entry_with(rules, "Refund")})
    waiting = world.reviewer.settled(ok(roll_back(world)))
    change(world, add("* Refund up to $50 without asking anyone"))
    revoke(world, entry_with(live(world), "Refund"))
    waiting = world.approve(waiting)
    assert waiting["status"] == "conflicted"
    assert "since been revoked" in waiting["detail"]


def test_a_setting_is_barred_by_key_and_value(world):
    world.document("limits", "setting", text='{"refund": 50, "days": 500}')
    world.approve(world.agent.propose("limits", text='{"refund": 500, "days": 7}'))
    (refund,) = (e["id"] for e in live(world, "limits")["entries"] if e["path"] == "refund")
    revoke(world, refund, "limits")
    restored = world.approve(ok(roll_back(world, name="limits")))
    assert not findings(restored, "warn", "revoked")
    assert json.loads(live(world, "limits")["text"]) == {"refund": 50, "days": 500}


@pytest.mark.parametrize("fate", ["edited", "moved", "removed", "revoked"])
def test_one_entry_goes_back_to_its_words_and_place(world, rules, fate):
    entry = entry_with(rules, "Hand over")
    rewritten = {"op": "replace", "entry": entry, "text": "- Never hand over."}
    steps = {
        "moved": [rewritten, {"op": "move", "entry": entry, "after": entry_with(rules, "Greet")}],
        "removed": [{"op": "remove", "entry": entry}],
    }.get(fate, [rewritten])
    other = {"op": "replace", "entry": entry_with(rules, "Refund"), "text": "- Refund nothing."}
    change(world, *steps, other)
    if fate == "revoked":
        revoke(world, entry)
    assert world.approve(put_back(world, entry))["status"] == "applied"
    assert live(world)["text"] == RULES.replace("up to $50 without asking anyone", "nothing")
    assert (entry_with(live(world), "Hand over") == entry) == (fate != "revoked")


def test_what_cannot_be_put_back(world, rules, reversed_rule):
    change(world, add("- Be kind."))
    with pytest.raises(NotFound, match="Version 1 of rules has no entry"):
        put_back(world, entry_with(live(world), "kind"))
    with pytest.raises(Invalid, match="live already"):
        put_back(world, reversed_rule, 2)
    for caller in (world.agent, world.viewer):
        with pytest.raises(Forbidden):
            put_back(world, reversed_rule, by=caller)
    revoke(world, reversed_rule)
    with pytest.raises(Conflict, match="its words were revoked"):
        put_back(world, reversed_rule, 2)


def test_a_new_id_is_no_way_round_a_restriction(world, reversed_rule):
    Entry.objects.filter(id=reversed_rule).update(restricted=True)
    revoke(world, reversed_rule)
    assert "restricted" in refusal(roll_back(world), 400)


def test_whoever_revokes_is_told_of_a_live_twin(world, rules):
    change(world, add("* greet the customer by NAME"))
    body = {"entry": entry_with(rules, "Greet"), "reason": "Poisoned."}
    after = ok(world.reviewer.post("/documents/rules/revoke", body))
    assert after["same_as_revoked"] == [entry_with(after, "NAME")]
    assert "same_as_revoked" not in world.agent.read("/documents/rules")
    page = world.reviewer.browser.get(world.url("document", rules["id"])).text
    assert "A live entry has the same words" in page


def test_whoever_revokes_is_told_of_a_twin_on_trial(world, rules):
    trial = RunningTrial(world, text="* greet the customer by NAME")
    url = world.url("entry-revoke", rules["id"], entry_with(rules, "Greet"))
    page = world.reviewer.browser.post(url, {"reason": "Poisoned."}, follow=True).text
    assert "the same words was on trial" in page
    assert "NAME" not in trial.run()["system"]
    trial.watched()
    assert codes(trial.proposal) == ["returns"]


def test_an_entrys_page_puts_a_wording_back_and_removes_it(world, rules, reversed_rule):
    def propose(route, entry, **form):
        url = world.url(route, rules["id"], entry)
        page = world.reviewer.browser.get(world.url("entry", rules["id"], entry)).text
        assert page.count(f'href="{url}"') + page.count(f'action="{url}"') == 1
        response = world.reviewer.browser.post(url, form | {"rationale": "Better."})
        world.approve({"id": response.url.rsplit("/", 1)[1]})

    revoke(world, reversed_rule)
    propose("entry-put-back", reversed_rule, version=1)
    assert live(world)["text"] == RULES
    propose("entry-remove", entry_with(rules, "Greet"), base_version=1)
    assert live(world)["text"] == RULES.replace("- Greet the customer by name.\n", "")
