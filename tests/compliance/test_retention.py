from datetime import timedelta

from django.db import connection
from django.utils import timezone

from governance.compliance import tasks
from governance.compliance.models import Purge
from memory.jobs.runner import drain
from tests.audit.support import faults
from tests.compliance.support import answer, bobs, checkpoint, hers, hold, start, text_of
from tests.records.support import found, write
from tests.support.world import add, ok


def age(world, days):
    then = timezone.now() - timedelta(days=days)
    world.workspace.records.update(created_at=then)
    world.workspace.runs.update(active_at=then)
    world.workspace.proposals.update(status_since=then)


def test_each_kind_has_its_own_period(world, elsewhere, rules):
    world.set_policy(keep_episode_days=30, keep_fact_days=90, keep_run_days=30)
    old = [hers(world.agent, "Old tea."), write(world.agent, "Nobody's.", subject=None)]
    kept = [hers(world.agent, "Green tea.", key="tea"), hers(world.agent, "All.", kind="summary")]
    foreign = hers(elsewhere.agent, "Old tea.")
    checkpoint(world.agent, start(world.agent, query="tea"))
    for each in (world, elsewhere):
        age(each, 31)
    kept.append(hers(world.agent, "New tea."))

    tasks.retain()

    assert not any(text_of(world, each) for each in old)
    assert all([*(text_of(world, each) for each in kept), text_of(elsewhere, foreign)])
    assert "Old tea." not in found(world.agent, "tea", subject="cust-ann")
    assert not world.workspace.runs.exists()
    tasks.purge_on_schedule()
    drain()
    assert Purge.objects.exists()
    assert not Purge.objects.filter(done_at=None).exists()


def test_only_proposals_that_were_dropped_age_out(world, rules):
    world.set_policy(keep_proposal_days=30)
    rejected = world.agent.propose("rules", changes=[add("- Shout.\n")])
    ok(world.reviewer.decide(rejected, "reject", reason="No."))
    world.agent.propose("rules", changes=[add("- Whisper.\n")])
    age(world, 31)
    tasks.retain()
    connection.check_constraints()
    assert set(world.workspace.proposals.values_list("status", flat=True)) == {"applied", "pending"}
    assert faults(world) == ""


def test_holds_and_restrictions_stop_it(world):
    world.set_policy(keep_episode_days=1)
    kept = [bobs(world.agent, "Held."), hers(world.agent, "Mine."), write(world.agent, "Ann Lee.")]
    ok(hold(world.officer, "cust-bob"))
    answer(world.officer, "restriction")
    age(world, 2)
    tasks.retain()
    assert all(text_of(world, each) for each in kept)
