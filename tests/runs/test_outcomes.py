from memory.runs.models import Outcome
from tests.records.support import start, work, write
from tests.support.world import entry_with, ok, refusal


def report(caller, run, score=1, source="test", **body):
    return work(caller, run, "outcomes", score=score, source=source, **body)


def test_the_latest_from_each_source_and_reporter_counts(world):
    run = start(world.agent)
    ok(work(world.agent, run, "end"))
    assert ok(report(world.agent, run, 0.1))["self_reported"]
    ok(report(world.agent, run, 0.2))
    ok(report(world.agent, run, 0.3, "human"))
    assert not ok(report(world.reviewer, run, 0.4, "human"))["self_reported"]
    assert sorted(Outcome.objects.values_list("score", flat=True)) == [0.2, 0.3, 0.4]


def test_used_must_have_been_served(world, rules):
    served, bobs = write(world.agent, "A tent."), write(world.agent, "A tent.", subject="bob")
    run = start(world.agent)
    assert (
        report(world.agent, run, used=[served["id"], entry_with(rules, "Refund")]).status_code
        == 201
    )
    for unserved in (bobs["id"], write(world.agent, "Later.")["id"], rules["id"]):
        refusal(report(world.agent, run, used=[unserved]), 400)


def test_a_viewer_reports_none(world):
    refusal(report(world.viewer, start(world.agent)), 403)
