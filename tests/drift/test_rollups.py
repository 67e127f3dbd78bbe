from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from governance.drift import refresh, totals
from governance.drift.models import Day, Watch
from memory.runs.models import Run
from tests.compliance.support import answer
from tests.drift.support import catch_up, many_runs, run_scored
from tests.support.world import entry_with, ok


def month(world):
    catch_up(world)
    return totals.Totals(list(totals.days_of(world.reviewer.actor)))


def test_a_day_counts_runs_hits_use_and_records(world, rules):
    fact = {"kind": "fact", "text": "Ann likes tea.", "subject": "ann", "source": "user"}
    ok(world.agent.post("/records", fact))
    entry = entry_with(rules, "Greet")
    run_scored(world.agent, 1, used=[entry], subject="ann", query="tea")
    run_scored(world.agent, 0.5, source="judge")
    [day] = month(world).days
    assert (day.runs, day.outcomes, day.self_reported) == (2, 2, 2)
    assert (day.hits, day.used, day.records) == ({"0": 1, "1": 1}, {entry: 1}, {"fact": 1})
    assert 0 < day.tokens < day.budget


def test_any_weights_give_the_mean_of_the_runs_own_rewards(world):
    many_runs(world.agent, [{"test": 1, "judge": 0}, {"test": 0, "judge": 0.4}, {"judge": 0.8}])
    found = month(world)
    assert found.reward({"test": 3, "judge": 1}) == pytest.approx((0.75 + 0.1 + 0.8) / 3)
    assert found.reward({"test": 1, "judge": 0}) == found.score("test") == 0.5


def test_a_late_or_replaced_outcome_changes_the_day_of_its_run(world):
    run = run_scored(world.agent, 1)
    Run.objects.update(created_at=F("created_at") - timedelta(days=9))
    assert month(world).score("test") == 1
    ok(world.agent.post(f"/runs/{run}/outcomes", {"score": 0.2, "source": "test"}))
    ok(world.reviewer.post(f"/runs/{run}/outcomes", {"score": 0, "source": "human"}))
    found = month(world)
    assert [(day.date, day.outcomes) for day in found.days] == [(totals.ago(9), 2)]
    assert (found.score("test"), found.score("human")) == (0.2, 0)


@pytest.mark.usefixtures("contained")
@pytest.mark.parametrize("kind", ["erasure", "restriction"])
def test_a_subjects_runs_leave_the_totals(world, kind):
    run_scored(world.agent, 0, subject="ann")
    Run.objects.update(created_at=F("created_at") - timedelta(days=9))
    run_scored(world.agent, 0, subject="ann")
    run_scored(world.agent, 1, subject="bob")
    assert month(world).sum("runs") == 3
    answer(world.officer, kind, "ann")
    found = month(world)
    assert (len(found.days), found.sum("runs"), found.score("test")) == (1, 1, 1)


def test_what_is_not_sealed_yet_is_counted_and_only_once(world):
    catch_up(world)
    run_scored(world.agent, 1)
    refresh.catch_up(world.workspace)
    assert Day.objects.get().runs == month(world).sum("runs") == 1


def test_a_quiet_workspace_costs_next_to_nothing(world, django_assert_num_queries):
    run_scored(world.agent, 1)
    catch_up(world)
    with django_assert_num_queries(3):
        refresh.catch_up(world.workspace)


def test_a_costly_look_puts_off_the_next_for_ten_minutes_at_most(world):
    run_scored(world.agent, 1)
    refresh.catch_up(world.workspace, spacing=10**9)
    run_scored(world.agent, 1)
    catch_up(world)
    assert Day.objects.get().runs == 1
    assert Watch.objects.get().held_until <= timezone.now() + timedelta(minutes=10)
    Watch.objects.update(held_until=timezone.now())
    catch_up(world)
    assert Day.objects.get().runs == 2
