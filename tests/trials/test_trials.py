import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from governance.drift.rewards import scored_servings
from governance.learning.trials import actions, tasks
from memory.documents.models import Trial
from memory.documents.trials import arm_of
from memory.workspaces.models import Workspace
from tests.records.support import set_up
from tests.support.world import SKILL, add, ok, refusal
from tests.trials import simulations as simulated
from tests.trials.support import NEW_RULE, RunningTrial, plan, planned

pytestmark = pytest.mark.one_database

GOOD, POOR = [1, 1, 1, 0.8] * 10, [0, 0.2, 1, 0] * 10


def test_the_share_is_kept_and_each_trial_draws_anew():
    one, other = (Trial(terms={"share": 20, "days": 1, "guards": {}}) for _ in range(2))
    chosen = [{n for n in range(4000) if arm_of(e, f"c{n}") == "candidate"} for e in (one, other)]
    assert 650 < len(chosen[0]) < 950
    assert len(chosen[0] & chosen[1]) < 300


def test_a_run_records_its_arm_and_may_use_the_candidates_entries(world, trial):
    ours, theirs = trial.run(), trial.run("control")
    assert [(d["version"], d["arm"]) for r in (ours, theirs) for d in r["documents"]] == [
        (0, "candidate"),
        (1, "control"),
    ]
    outcome = {"score": 1, "source": "test", "used": [trial.new_entry]}
    ok(world.agent.post(f"/runs/{ours['id']}/outcomes", outcome))
    refusal(world.agent.post(f"/runs/{theirs['id']}/outcomes", outcome), 400)
    page = world.viewer.browser.get(world.url("run", ours["id"])).text
    assert "zanzibar" in page
    assert "With the change" in page
    entry = world.url("entry", trial.row.document_id, trial.new_entry)
    assert "a change on trial" in world.viewer.browser.get(entry).text


def test_credit_and_drift_leave_the_candidates_runs_out(world, trial):
    for arm in ("candidate", "control"):
        ok(
            world.agent.post(
                f"/runs/{trial.run(arm)['id']}/outcomes", {"score": 1, "source": "test"}
            )
        )
    assert {e["served"] for e in world.viewer.read("/documents/rules/credit")["results"]} == {1}
    assert len(world.viewer.read("/documents/rules/drift")["versions"]) == 1
    assert [each.version for each in scored_servings(trial.row.document)] == [1]


def test_a_skills_files_come_from_the_runs_arm(world):
    world.document("track-parcel", "skill", files={"SKILL.md": SKILL})
    change = world.agent.propose("track-parcel", files={"SKILL.md": SKILL + "Apologise.\n"})
    trial = RunningTrial(world, proposal=change)
    for arm, text in {"control": SKILL, "candidate": SKILL + "Apologise.\n"}.items():
        opened = world.agent.post(f"/runs/{trial.run(arm)['id']}/skills", {"skill": "track-parcel"})
        assert ok(opened)["content"] == text


def test_a_run_with_no_trial_makes_no_query_about_one(world, rules):
    with CaptureQueriesContext(connection) as made:
        ok(world.agent.post("/runs", {"subject": "ann"}))
    tables = ("documents_trial", "documents_assignment")
    assert not [each for each in made if any(table in each["sql"] for table in tables)]


def test_a_winner_waits_for_the_window_and_then_stays(world, trial):
    trial.score("candidate", GOOD)
    trial.score("control", POOR)
    early = trial.watched()
    assert (early["running"], early["winner"]) == (True, None)
    assert early["figures"][0]["difference"]["low"] > 0
    trial.let_the_window_end()
    result = trial.watched()
    assert (result["ending"], result["winner"]) == ("window", "candidate")
    trial.score("candidate", [0] * 200)
    assert trial.watched() == result
    assert (trial.proposal["status"], trial.proposal["trial"]) == ("pending", None)
    assert world.agent.read("/documents/rules")["version"] == 1


def test_a_trial_that_is_stopped_while_ahead_has_no_winner(world, trial):
    trial.score("candidate", GOOD)
    trial.score("control", POOR)
    stopped = ok(world.reviewer.post(f"/trials/{trial.id}/stop"))
    assert (stopped["ending"], stopped["concluded"], stopped["winner"]) == ("stopped", True, None)
    refusal(world.reviewer.post(f"/trials/{trial.id}/stop"), 409)


def test_subjects_who_all_score_alike_prove_no_certainty(trial):
    trial.score("candidate", [1] * 10)
    trial.score("control", [1] * 10)
    reward = trial.read()["figures"][0]
    assert reward["candidate"]["level"]["low"] == pytest.approx(0.6915, abs=1e-4)  # Clopper-Pearson
    assert reward["difference"]["low"] < -0.1


def test_a_breach_ends_it_early(world, trial):
    trial.score("candidate", POOR)
    trial.score("control", GOOD)
    result = trial.watched()
    assert (result["ending"], result["breached"], result["winner"]) == ("guard", ["reward"], None)
    assert "zanzibar" not in trial.run()["system"]
    page = world.viewer.browser.get(trial.row.get_absolute_url()).text
    assert "Overall score: \N{MINUS SIGN}65.0 points, where it may lose 5." in page


def test_every_trial_is_looked_at_though_one_fails(world, trial, monkeypatch):
    world.document("offers")
    world.approve(planned(world, proposal=world.agent.propose("offers", changes=[add(NEW_RULE)])))
    looked_at = []

    def failing(system, trial_id):
        looked_at.append(trial_id)
        raise OSError

    monkeypatch.setattr(actions, "watch", failing)
    tasks.watch()
    assert len(set(looked_at)) == 2


def test_a_breach_ends_it_under_a_broken_policy(world, trial):
    trial.score("candidate", POOR)
    trial.score("control", GOOD)
    Workspace.objects.update(rules={"drift_threshold": "none"})
    tasks.watch()
    assert trial.row.ending == "guard"


@pytest.mark.parametrize("is_stopped_first", [False, True])
def test_adopting_what_breached_a_guard_takes_a_reason(world, trial, is_stopped_first):
    trial.score("candidate", POOR)
    trial.score("control", GOOD)
    if is_stopped_first:
        ok(world.reviewer.post(f"/trials/{trial.id}/stop"))
    trial.watched()
    [proposal] = world.reviewer.read("/proposals?status=open")["results"]
    proposal = world.reviewer.settled(proposal)
    review = world.reviewer.browser.get(world.url("proposal", proposal["id"])).text
    assert "by more than the trial allowed" in review
    assert "Reason (optional)" not in review
    assert "needs a reason" in refusal(world.reviewer.decide(proposal), 409)
    assert ok(world.reviewer.decide(proposal, reason="An outage skewed it."))["status"] == "applied"


def test_hiding_bad_outcomes_breaches_a_guard_on_reporting(world, rules):
    trial = RunningTrial(world, guards={"reported": 10})
    trial.score("candidate", [1, None, None] * 20)
    trial.score("control", [1, 0, 0] * 20)
    assert trial.watched()["breached"] == ["reported"]


def test_the_rewards_weights_are_those_that_were_approved(world, trial):
    trial.score("candidate", GOOD, source="judge")
    set_up(world, "reward", judge=0)
    assert trial.read()["figures"][0]["candidate"]["subjects"] == len(GOOD)


def test_a_document_has_one_trial_at_a_time(world, trial):
    second = planned(world, "- Be brief.")
    assert "Another trial" in refusal(world.reviewer.decide(second), 409)


def test_a_revision_keeps_the_plan_until_a_reviewer_calls_it_off(world, rules):
    path = f"/proposals/{planned(world)['id']}"
    body = {"base_version": 1, "rationale": "Again.", "changes": [add("- Be brief.")]}
    revised = world.agent.settled(ok(world.agent.post(f"{path}/revisions", body)))
    assert revised["trial"] == {"share": 50, "days": 7, "guards": {"reward": 5}}
    ordinary = ok(world.reviewer.post(f"{path}/trial/cancel", {"revision": 3}))
    assert world.approve(ordinary)["status"] == "applied"


def test_planning_a_colleagues_change_does_not_make_one_its_author(world, rules):
    proposal = planned(world, proposal=world.colleague.propose("rules", changes=[add(NEW_RULE)]))
    refusal(world.colleague.decide(proposal), 403)
    assert world.approve(proposal)["status"] == "on_trial"


def test_what_cannot_be_tried_is_refused(world, rules):
    proposal = world.agent.propose("rules", changes=[add(NEW_RULE)])
    for terms in ({"share": 51}, {"days": 0}, {"guards": {"speed": 1}}, {"guards": {"test": -1}}):
        refusal(plan(world.reviewer, proposal, **terms), 400)
    refusal(plan(world.reviewer, proposal, revision=9), 409)
    refusal(plan(world.reviewer, world.agent.propose("new", kind="rulebook", text="- A.\n")), 400)


def test_the_pages_lead_from_review_to_result(world, rules):
    browser, proposal = (
        world.reviewer.browser,
        world.agent.propose("rules", changes=[add(NEW_RULE)]),
    )
    review, form = (world.url(name, proposal["id"]) for name in ("proposal", "proposal-trial"))
    assert "No trial yet" in browser.get(world.url("trials")).text
    assert form in browser.get(review).text
    assert "Test on a share of users" in browser.get(form).text
    browser.post(form, {"revision": 1, "share": 10, "days": 3, "guard-human": 0})
    assert world.reviewer.settled(proposal)["trial"]["guards"] == {"human": 0}
    assert "Approve the trial" in browser.get(review).text
    world.approve(proposal)
    trial = Trial.objects.get()
    assert "no winner until" in browser.get(trial.get_absolute_url()).text
    browser.post(world.url("trial-stop", trial.id))
    world.reviewer.settled(proposal)
    assert "Adopt or drop it" in browser.get(trial.get_absolute_url()).text
    assert "Adopt for everyone" in browser.get(review).text


def test_identical_versions_rarely_have_a_winner():
    assert sum(simulated.has_winner(seed) for seed in range(400)) <= 26
