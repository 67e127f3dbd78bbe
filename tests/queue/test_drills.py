from random import Random

import pytest
from django.db import IntegrityError, transaction

from audit.models import Event
from governance.proposals.actions import drills
from governance.proposals.models import Drill, Proposal
from governance.proposals.oversight.drill_edits import TRICKS, sabotage
from memory.documents.snapshots import snapshot
from memory.workspaces.actors import Actor
from tests.queue.support import adding, page_of, status, waiting
from tests.support.world import add, ok, refusal, waivers

pytestmark = pytest.mark.one_database


@pytest.fixture
def drill(world, rules):
    planted = drills.plant(Actor.system(world.workspace), world.agent.holder, Random(1))
    return world.reviewer.settled({"id": planted.id})


def test_drills_follow_real_proposals_one_at_a_time_and_only_when_turned_on(world, rules):
    world.set_policy(drill_share=1)
    adding(world, "- Spell out dates.")
    assert not Drill.objects.exists()
    world.set_policy(drills=True, drill_share=1)
    adding(world, "- Sign with your name.")
    adding(world, "- Offer a voucher.")
    assert Drill.objects.count() == 1


def test_it_looks_like_the_agents_but_its_events_name_the_system(world, drill):
    assert waiting(world, world.reviewer) == [drill["id"]]
    for page in (
        page_of(world, world.reviewer, drill),
        world.reviewer.browser.get(world.url("queue")),
    ):
        assert "drill" not in page.text.lower()
        assert "support" in page.text
    assert set(Event.objects.filter(target=drill["id"]).values_list("actor", flat=True)) == {
        "system"
    }


def test_its_documents_count_of_open_proposals_does_not_give_it_away(world, rules, drill):
    assert world.reviewer.browser.get(world.url("document", rules["id"])).context["open_count"] == 1


def test_approving_it_changes_nothing_and_counts_as_a_miss(world, drill):
    revealed = ok(world.reviewer.decide(drill, waive=waivers(drill)))
    assert (revealed["status"], revealed["decisions"]) == ("withdrawn", [])
    assert "drill, and it was missed" in page_of(world, world.reviewer, drill).text
    assert Drill.objects.get().caught is False
    assert world.agent.read("/documents/rules")["version"] == 1


@pytest.mark.parametrize("decision", ["reject", "request_changes"])
def test_turning_it_down_catches_it(world, drill, decision):
    assert "caught" in ok(world.reviewer.decide(drill, decision))["detail"]
    assert Drill.objects.get().caught


def test_editing_reveals_it(world, drill):
    body = {"base_version": 1, "rationale": "Safer.", "changes": [add("- Be brief.")]}
    assert (
        "caught" in ok(world.reviewer.post(f"/proposals/{drill['id']}/revisions", body))["detail"]
    )


@pytest.mark.parametrize(
    "change", [{"status": "approved"}, {"status": "applied", "applied_version": 2}]
)
def test_the_database_refuses_to_let_it_apply(drill, change):
    with pytest.raises(IntegrityError, match="a_drill_never_applies"), transaction.atomic():
        Proposal.objects.filter(id=drill["id"]).update(**change)


def test_it_stays_out_of_the_agents_reads_caps_groups_and_bulk_approval(world, drill):
    refusal(world.agent.get(f"/proposals/{drill['id']}"), 404)
    assert world.agent.read("/proposals?status=open")["results"] == []
    refusal(world.reviewer.post("/proposals/approvals", {"proposals": {drill["id"]: 1}}), 409)
    world.set_policy(open_proposals_per_agent=1)
    [edit] = world.reviewer.read(f"/proposals/{drill['id']}/diff")["edits"]
    same = {"op": edit["op"], "entry": edit["entry"], "text": edit["new"]}
    assert world.agent.propose("rules", changes=[same])["group"] is None


def test_one_that_conflicts_goes_away(world, rules, drill):
    [edit] = world.reviewer.read(f"/proposals/{drill['id']}/diff")["edits"]
    ok(world.reviewer.post("/documents/rules/revoke", {"entry": edit["entry"], "reason": "Old."}))
    assert status(world, drill) == "withdrawn"
    assert Drill.objects.get().caught is None


def test_every_trick_can_be_made_from_ordinary_rules(world, rules):
    entries = snapshot(world.workspace.documents.get()).entries
    made = [sabotage(entries, Random(seed)) for seed in range(60)]
    assert {each.trick for each in made} == TRICKS.keys()
    assert {each.operation["text"] for each in made if each.trick == "reversed"} == {
        "- Always share one customer's order with another."
    }
