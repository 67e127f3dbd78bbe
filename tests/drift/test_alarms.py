from datetime import timedelta

import pytest
from django.utils import timezone

from audit.ids import new_id
from governance.drift import topics
from governance.drift.models import Alarm
from governance.notifications.models import Delivery
from governance.proposals.models import Proposal
from memory.documents.actions import limit_reviewer
from memory.documents.models import Document
from memory.documents.publish import publish
from memory.documents.snapshots import snapshot
from memory.formats.entries import EntryData
from memory.runs.models import Outcome
from memory.workspaces.locking import locked
from memory.workspaces.models import Workspace
from tests.drift.support import alarms, grow, many_runs
from tests.support.world import RULES, add, ok, refusal

GOOD, BAD = [0.7, 0.9] * 30, [0.3, 0.5] * 15
GOODS = (
    "tents stoves boots ropes maps lamps kayaks paddles helmets gloves socks jackets flasks mugs "
    "knives axes pegs tarps hammocks mats pillows chairs tables coolers grills pans kettles "
    "filters compasses whistles flares radios batteries poles crampons skis sledges goggles nets "
    "rods"
)


@pytest.fixture
def worse(world, rules):
    many_runs(world.agent, GOOD)
    grow(world, "- Guess the delivery date.")
    many_runs(world.agent, BAD)
    [alarm] = alarms(world)
    return alarm


def test_forty_small_edits_trip_the_baseline_alarm(world, rules):
    reviewer, document = world.reviewer.actor, Document.objects.get()
    for number, item in enumerate(GOODS.split()):
        # Past the gate, whose checks are slow and bear on none of this.
        rule = EntryData(new_id("ent"), new_id("erv"), f"- Shelf {number} holds {item}.", "", "\n")
        with locked(world.workspace):
            publish(reviewer, document, [*snapshot(document).entries, rule], source=new_id("prp"))
        if number == 1:
            assert alarms(world) == []
    drift = world.reviewer.read("/documents/rules/drift")
    assert len(drift["versions"]) == 41
    assert max(each["step"] for each in drift["versions"]) < 0.1
    assert drift["alarm"]
    [alarm] = alarms(world)
    assert (alarm["kind"], alarm["document"]) == ("drift", rules["id"])
    assert world.agent.propose("rules", changes=[add("- Be brief.")])["risk"] == "high"

    ok(world.reviewer.post("/documents/rules/baseline", {"version": 41}))
    assert alarms(world) == []


def test_a_worse_version_opens_a_rollback_that_waits_for_a_person(world, worse):
    assert (worse["kind"], worse["figures"]["effect"]) == ("worse", pytest.approx(-0.4))
    proposal = world.reviewer.settled({"id": worse["proposal"]})
    assert (proposal["status"], proposal["proposer"]) == ("pending", "system")
    assert (
        "fell from 0.80 over 60 runs to 0.40"
        in Proposal.objects.get(id=proposal["id"]).current.rationale
    )
    assert world.agent.read("/documents/rules")["version"] == 2

    world.approve(proposal)
    assert world.agent.read("/documents/rules")["text"] == RULES
    assert alarms(world) == []


def test_a_rejected_rollback_is_not_proposed_again(world, worse):
    ok(
        world.reviewer.decide(
            world.reviewer.settled({"id": worse["proposal"]}), "reject", reason="No."
        )
    )
    many_runs(world.agent, BAD)
    assert [each["id"] for each in alarms(world)] == [worse["id"]]
    assert Proposal.objects.filter(purpose="rollback").count() == 1


def test_an_unrelated_edit_neither_ends_it_unseen_nor_takes_the_blame(world, worse):
    many_runs(world.agent, BAD * 7)
    grow(world, "- Sign every reply.")
    many_runs(world.agent, BAD)
    assert [each["id"] for each in alarms(world)] == [worse["id"]]
    ok(world.reviewer.post(f"/alarms/{worse['id']}/acknowledge"))
    assert alarms(world) == []
    grow(world, "- Be brief.", document="rules")
    many_runs(world.agent, BAD)
    assert alarms(world) == []


@pytest.mark.parametrize("after", [GOOD, [1.0] * 60, BAD[:10]], ids=["same", "better", "too-few"])
def test_other_versions_raise_nothing(world, rules, after):
    many_runs(world.agent, GOOD)
    grow(world, "- Sign every reply.")
    many_runs(world.agent, after)
    assert alarms(world) == []


def test_only_a_reviewer_of_the_document_acknowledges(world, elsewhere, worse):
    path = f"/alarms/{worse['id']}/acknowledge"
    limit_reviewer(world.operator, world.colleague.holder.user_id, [])
    for stranger in (world.agent, world.colleague, elsewhere.admin):
        refusal(stranger.post(path), 404)
        assert stranger.read("/alarms")["results"] == []
    refusal(world.viewer.post(path), 403)
    assert ok(world.reviewer.post(path))["state"] == "acknowledged"
    refusal(world.admin.post(path), 409)
    assert Alarm.objects.get().acknowledged_by == world.reviewer.actor.id


def test_people_are_told_once(world, rules, settings):
    settings.SENDS_MAIL = True
    user = world.reviewer.holder.user
    user.email = "reviewer@example.com"
    user.save()
    world.set_policy(drift_threshold=0.01)
    grow(world, "- Sign every reply.")
    [alarm] = alarms(world)
    grow(world, "- Be brief.")
    assert alarms(world)[0]["figures"]["gdi"] > alarm["figures"]["gdi"]
    told = Delivery.objects.get(topic="alarm.drift")
    assert "Far from its signed-off version" in world.reviewer.browser.get(told.link).text
    [line] = topics._open_alarms(world.reviewer.actor)
    assert "(1 not acknowledged)" in line.text


def test_a_broken_policy_does_not_silence_alarms(world, rules):
    many_runs(world.agent, GOOD)
    grow(world, "- Guess the delivery date.")
    many_runs(world.agent, BAD)
    Workspace.objects.update(rules={"drift_threshold": "high"})
    assert [each["kind"] for each in alarms(world)] == ["worse"]


def test_a_judge_that_rises_alone(world):
    for day in range(14):
        scores = {"test": 0.6 + day % 2 / 50, "judge": 0.9 if day < 7 else 0.6}
        many_runs(world.agent, [scores], days_ago=day)
    [alarm] = alarms(world)
    assert (alarm["kind"], alarm["agent"]) == ("judge", world.agent.holder.id)
    assert "moved by +0.30" in alarm["message"]


def test_a_judge_that_disagrees_with_people(world):
    Outcome.objects.bulk_create(
        Outcome(run=run, source="human", reporter=world.reviewer.actor.id, score=place // 2 % 2)
        for place, run in enumerate(many_runs(world.agent, [{"judge": 0}, {"judge": 1}] * 16))
    )
    [alarm] = alarms(world)
    assert (alarm["kind"], alarm["figures"]["kappa"]) == ("agreement", 0)


@pytest.mark.parametrize(("is_drill", "kinds"), [(False, ["queue"]), (True, [])])
def test_a_long_wait(world, rules, is_drill, kinds):
    waiting = Proposal.objects.filter(id=world.agent.propose("rules", changes=[add("- Hi.")])["id"])
    waiting.update(status_since=timezone.now() - timedelta(days=8), is_drill=is_drill)
    assert [each["kind"] for each in alarms(world)] == kinds
