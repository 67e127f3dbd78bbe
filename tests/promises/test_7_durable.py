"""Promise 7: acknowledged means durable, and losing the broker loses nothing."""

import pytest
from celery import current_app
from django.utils import timezone
from kombu.exceptions import OperationalError

from governance.proposals.actions import run_checks
from memory.jobs import queue, runner
from memory.jobs.models import Job
from tests.support.tables import nothing_stored
from tests.support.world import add, ok


class Broker:
    def __init__(self):
        self.messages, self.is_down = [], False

    def send_task(self, name, arguments, **options):
        if self.is_down:
            raise OperationalError("Down.")
        self.messages.append(arguments)

    def deliver(self):
        while self.messages:
            runner.run(*self.messages.pop())


@pytest.fixture
def broker(settings, monkeypatch):
    broker = Broker()
    settings.BROKER_REACHES_WORKER = True
    monkeypatch.setattr(current_app, "send_task", broker.send_task)
    monkeypatch.setattr(queue, "_broker_rests_until", 0.0)
    monkeypatch.setattr(queue, "BROKER_REST_SECONDS", 0)
    return broker


def submit(world):
    body = {"document": "persona", "kind": "core", "text": "Be calm.", "rationale": "Why."}
    return ok(world.agent.post("/proposals", body))


def status(world, proposal):
    return world.agent.read(f"/proposals/{proposal['id']}")["status"]


def time_passes():
    Job.objects.update(due_at=timezone.now(), held_until=timezone.now())


def test_the_broker_carries_ids_and_only_after_the_commit(
    world, broker, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        submit(world)
        assert broker.messages == []
    assert sorted(broker.messages) == sorted([job.id] for job in Job.objects.all()) != []


@pytest.mark.parametrize("is_down", [True, False], ids=["unreachable", "emptied"])
def test_losing_the_broker_loses_nothing(
    world, broker, django_capture_on_commit_callbacks, is_down
):
    broker.is_down = is_down
    with django_capture_on_commit_callbacks(execute=True):
        proposal = submit(world)
    broker.messages, broker.is_down = [], False
    assert world.agent.read("/status")["jobs_waiting"] > 0
    time_passes()
    queue.sweep()
    broker.deliver()
    assert status(world, proposal) == "pending"
    assert world.agent.read("/status")["jobs_waiting"] == 0


def test_an_acknowledged_approval_outlives_the_broker(world, rules, broker):
    proposal = world.agent.propose("rules", changes=[add("- Be brief.")])
    world.approve(world.agent.propose("rules", changes=[add("- Be kind.")]))
    assert ok(world.reviewer.decide(proposal))["status"] == "approved"
    time_passes()
    queue.sweep()
    broker.deliver()
    assert status(world, proposal) == "applied"


def test_a_job_that_runs_twice_does_its_work_once(world):
    proposal = submit(world)
    jobs = [job.arguments for job in Job.objects.all()]
    runner.drain()
    with nothing_stored():
        for arguments in jobs:
            run_checks.run(*arguments)
    assert status(world, proposal) == "pending"


def test_a_job_whose_worker_died_runs_again(world, monkeypatch):
    def die(*_):
        raise SystemExit

    proposal = submit(world)
    with monkeypatch.context() as patch:
        patch.setattr(run_checks, "run", die)
        with pytest.raises(SystemExit):
            runner.drain()
    assert world.agent.settled(proposal)["status"] == "checking"
    time_passes()
    assert world.agent.settled(proposal)["status"] == "pending"


def test_a_job_that_never_finishes_ends_as_an_error(world):
    proposal = submit(world)
    Job.objects.update(attempts=runner.ATTEMPTS)
    proposal = world.agent.settled(proposal)
    assert {check["status"] for check in proposal["checks"]} == {"errored", "skipped"}
    assert world.reviewer.decide(proposal).status_code == 409
