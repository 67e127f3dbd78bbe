"""Changes to a document that is on trial."""

import pytest

from memory.documents.models import Trial
from tests.audit.support import faults
from tests.gate.test_baseline import sign_off
from tests.pages.test_review import post, shown
from tests.queue.support import adding, status
from tests.support.world import edited, ok
from tests.trials.support import RunningTrial

pytestmark = pytest.mark.one_database


def served(world, run):
    return world.viewer.browser.get(world.url("run", run["id"])).text


def test_both_arms_get_a_change_to_other_entries_and_the_trial_goes_on(world, trial):
    runs = [trial.run()]
    for text in ("- Spell out dates.", "- Sign every reply."):
        other = adding(world, text)
        assert not other["ends_trial"]
        assert "Both of its groups get this change" in shown(world, world.reviewer, other)
        assert world.approve(other)["status"] == "applied"
        runs.append(trial.run())

    assert (trial.watched()["ending"], trial.proposal["status"]) == (None, "on_trial")
    assert "zanzibar" not in trial.run("control")["system"]
    assert "Sign every reply" in trial.run("control")["system"]
    for later, run in enumerate(runs):
        for text in (run["system"], served(world, run)):
            assert "zanzibar" in text
            assert ("Spell out" in text, "Sign every" in text) == (later > 0, later > 1)
    assert faults(world) == ""

    ok(world.reviewer.post(f"/trials/{trial.id}/stop"))
    world.approve(trial.proposal)
    assert world.agent.read("/documents/rules")["text"] == runs[-1]["system"]
    assert faults(world) == ""


def test_signing_off_a_version_leaves_it_running(world, trial):
    ok(sign_off(world.reviewer, 1))
    assert "zanzibar" in trial.run()["system"]
    assert faults(world) == ""


def test_it_ends_if_the_checks_find_that_the_two_clash(world, rules):
    trial = RunningTrial(world, text="- Always offer a voucher for a late parcel.")
    world.approve(adding(world, "- Never offer a voucher for a late parcel."))
    assert (trial.proposal["status"], trial.read()["ending"]) == ("pending", "proposal")
    assert "Always offer" not in trial.run()["system"]


def test_a_change_to_what_is_on_trial_ends_it_only_on_the_reviewers_word(world, rules):
    tried = edited(world.agent, rules, "Greet", "- Greet the customer by name, warmly.")
    trial = RunningTrial(world, proposal=tried)
    rival = edited(world.agent, rules, "Greet", "- Greet the customer by name, briefly.")
    assert rival["ends_trial"]
    assert "Applying this ends" in shown(world, world.reviewer, rival)
    assert world.reviewer.browser.get(world.url("queue-approve")).context["readings"] == []

    refused = post(world, world.reviewer, "proposal-decide", rival, decision="approve")
    assert "would end a running trial" in refused.text
    assert trial.row.is_running
    post(world, world.reviewer, "proposal-decide", rival, decision="approve", end_trial=trial.id)
    assert (status(world, rival), trial.read()["ending"]) == ("applied", "document")
    assert "warmly" not in trial.run()["system"]


@pytest.mark.parametrize("fault", ["list of candidates", "candidate of trial"])
def test_verifying_finds_a_later_candidate_that_was_altered(world, trial, fault):
    world.approve(adding(world, "- Spell out dates."))
    if fault == "list of candidates":
        Trial.objects.update(updated_candidate="")
    else:
        trial.row.document.versions.filter(id=trial.row.updated_candidate).update(layout=[])
    assert fault in faults(world)
