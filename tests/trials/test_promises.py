"""Promises 1 to 5, for a candidate."""

from unittest.mock import patch

import pytest

from audit.models import Event
from governance.proposals.models import Revision
from memory.documents.models import Document, EntryRevision, Trial
from tests.audit.support import faults
from tests.compliance import support as compliance
from tests.support.world import RULES, add, entry_with, ok, refusal, waivers
from tests.trials.support import NEW_RULE, RunningTrial, plan, planned

pytestmark = pytest.mark.usefixtures("contained")


def test_1_no_agent_or_viewer_plans_or_stops_a_trial(world, trial):
    other = world.agent.propose("rules", changes=[add("- Be brief.")])
    for caller in (world.agent, world.viewer, world.officer):
        refusal(plan(caller, other), 403)
        refusal(caller.post(f"/trials/{trial.id}/stop"), 403)
    refusal(world.agent.get(f"/trials/{trial.id}"), 403)


def test_1_a_trial_takes_the_usual_approvals_and_so_does_adopting_it(world, rules):
    world.set_policy(approvals_low=2, approvals_medium=2)
    ordinary = world.agent.propose("rules", changes=[add(NEW_RULE)])
    ok(world.colleague.decide(ordinary, waive=waivers(ordinary)))
    proposal = planned(world, proposal=ordinary)
    refusal(world.admin.decide(ordinary), 409)
    assert ok(world.reviewer.decide(proposal))["status"] == "pending"
    assert not Trial.objects.exists()
    assert ok(world.colleague.decide(proposal))["status"] == "on_trial"
    refusal(world.admin.decide(proposal), 409)

    ok(world.reviewer.post(f"/trials/{Trial.objects.get().id}/stop"))
    afterwards = world.reviewer.settled(proposal)
    refusal(world.admin.decide(proposal), 409)
    assert ok(world.reviewer.decide(afterwards))["status"] == "pending"
    assert ok(world.colleague.decide(afterwards))["applied_version"] == 2


def test_2_the_candidate_is_what_adopting_it_applies(world, trial):
    served = trial.run()["system"]
    ok(world.reviewer.post(f"/trials/{trial.id}/stop"))
    world.approve(trial.proposal)
    assert world.agent.read("/documents/rules")["text"] == served
    assert EntryRevision.objects.get(body=NEW_RULE).version.number == 2
    assert faults(world) == ""


def test_2_a_plan_altered_in_the_database_starts_nothing(world, rules):
    proposal = planned(world, share=5)
    revision = Revision.objects.get(proposal=proposal["id"], number=2)
    Revision.objects.filter(id=revision.id).update(trial=revision.trial | {"share": 50})
    assert world.approve(proposal)["status"] == "conflicted"
    assert not Trial.objects.exists()


def test_3_the_candidate_reaches_its_arm_and_no_other_route(world, trial):
    assert "zanzibar" in trial.run()["system"]
    assert trial.run("control")["system"] == world.agent.read("/documents/rules")["text"] == RULES
    for version in (0, 2):
        assert b"zanzibar" not in world.agent.get(f"/documents/rules?version={version}").content


def revise(world, trial):
    body = {"base_version": 1, "rationale": "Again.", "changes": [add("- Be brief.")]}
    ok(world.agent.post(f"/proposals/{trial.approved['id']}/revisions", body))


def on_rules(verb, world, **body):
    ok(world.admin.post(f"/documents/rules/{verb}", body))


def share(world, _):
    body = {"agent": world.other_agent.holder.name, "rationale": "Why."}
    world.approve(ok(world.admin.post("/documents/rules/attach", body)))


def live_entry(world):
    return entry_with(world.reviewer.read("/documents/rules"), "Greet")


def subject_request(kind, world):
    ok(world.agent.post("/subjects", {"subject": "cust-ann", "identifiers": ["Zanzibar Voucher"]}))
    compliance.answer(world.officer, kind)


ENDINGS = {
    "revision": revise,
    "withdrawal": lambda w, t: ok(w.agent.post(f"/proposals/{t.approved['id']}/withdraw")),
    "rejection": lambda w, t: ok(w.colleague.decide(t.approved, "reject")),
    "objection": lambda w, t: ok(w.colleague.decide(t.approved, "request_changes")),
    "sharing": share,
    "lock": lambda w, t: on_rules("lock", w, entry=live_entry(w)),
    "revoking a live entry": lambda w, t: on_rules("revoke", w, entry=live_entry(w), reason="No."),
    "revoking its entry": lambda w, t: on_rules("revoke", w, entry=t.new_entry, reason="No."),
    "redaction": lambda w, t: ok(compliance.redact(w.officer, t.new_entry, NEW_RULE, "voucher")),
    "restriction": lambda w, t: subject_request("restriction", w),
    "erasure": lambda w, t: subject_request("erasure", w),
}


@pytest.mark.parametrize("change", ENDINGS)
def test_3_and_4_any_change_ends_it_at_once_and_is_logged(world, trial, change):
    earlier = trial.run()
    ENDINGS[change](world, trial)
    assert trial.read()["ending"] in ("document", "proposal")
    assert "zanzibar" not in trial.run()["system"]
    replayed = world.agent.read(f"/runs/{earlier['id']}")["system"]
    assert "zanzibar" not in replayed
    assert "Refund up to $50" in replayed
    assert Event.objects.get(name="trial.ended").data["experiment"] == trial.id
    assert trial.watched()["concluded"]
    assert trial.proposal["status"] != "on_trial"
    assert faults(world) == ""


def test_3_it_is_not_served_after_its_window_even_if_no_job_has_run(trial):
    trial.let_the_window_end()
    assert trial.run()["system"] == RULES


def test_4_it_starts_in_the_name_of_the_last_approver_or_not_at_all(world, rules):
    proposal = planned(world)
    with patch("memory.documents.publish.terms_digest", side_effect=OSError):
        world.reviewer.api.raise_request_exception = False
        assert world.reviewer.decide(proposal, waive=waivers(proposal)).status_code == 500
    assert not Trial.objects.exists()
    world.approve(proposal)
    assert Event.objects.get(name="trial.started").actor == world.reviewer.actor.id


def test_4_verifying_finds_what_was_altered_behind_the_log(world, trial):
    row = trial.row
    alterations = {
        "list of trials": lambda: Trial.objects.update(terms=row.terms | {"share": 1}),
        "running trial": lambda: Document.objects.update(trial=""),
        "candidate of trial": lambda: row.document.versions.filter(number=None).update(layout=[]),
        "text of entry": lambda: row.candidate.introduced.update(body="- Refund everything."),
    }
    for fault, alter in alterations.items():
        assert fault not in faults(world)
        alter()
        assert fault in faults(world)


def test_5_adopting_does_not_bring_erased_words_back(world, rules):
    trial = RunningTrial(world)
    subject_request("erasure", world)
    trial.watched()
    assert world.approve(trial.proposal)["status"] in ("applied", "on_trial")
    assert not EntryRevision.objects.filter(body__icontains="zanzibar").exists()
    assert faults(world) == ""


def test_5_a_revoked_candidate_entry_cannot_be_adopted(world, trial):
    on_rules("revoke", world, entry=trial.new_entry, reason="No.")
    trial.watched()
    assert trial.proposal["status"] == "conflicted"


def test_8_another_workspace_reaches_no_trial(world, elsewhere, trial):
    refusal(elsewhere.admin.get(f"/trials/{trial.id}"), 404)
    refusal(elsewhere.admin.post(f"/trials/{trial.id}/stop"), 404)
    refusal(plan(elsewhere.admin, trial.approved), 404)
    assert elsewhere.admin.read("/trials")["results"] == []
    assert elsewhere.admin.browser.get(elsewhere.url("trial", trial.id)).status_code == 404
