"""What brings a job nearer to being given up, and which threads it may hold."""

import threading
from contextlib import suppress

import pytest
from django.utils import timezone

from memory.jobs import fairness, runner
from memory.jobs.models import Job
from memory.jobs.queue import enqueue
from memory.jobs.registry import JOB_TYPES, ROUTINES, JobType, Routine, Service, ServiceDown
from mnemogate.operations.doctor import database as doctor
from tests.evaluation.support import (
    CALM,
    as_both_judges,
    case,
    check,
    completion,
    propose,
    set_up,
)
from tests.operations.test_outages import OUTAGES
from tests.support.installation import wait_for
from tests.support.world import ok


def tries(monkeypatch, error, times):
    """The pause after each try, in seconds, and whether it was given up."""

    def fail():
        raise error

    given_up, pauses = [], []
    monkeypatch.setitem(JOB_TYPES, "work", JobType(fail, lambda: given_up.append(True)))
    enqueue("work", workspace="")
    for _ in range(times):
        later()
        pauses += [(job.held_until - timezone.now()).total_seconds() for job in Job.objects.all()]
    return [*map(round, pauses)], bool(given_up)


def later():
    Job.objects.update(held_until=timezone.now())
    with suppress(SystemExit):
        runner.drain()


@pytest.mark.parametrize("error", [*OUTAGES, ServiceDown("Down.")], ids=lambda e: type(e).__name__)
def test_an_outage_costs_no_attempt(db, monkeypatch, error):
    assert tries(monkeypatch, error, 8) == ([2, 4, 8, 16, 30, 30, 30, 30], False)


def test_a_bug_is_given_up(db, monkeypatch):
    assert tries(monkeypatch, ValueError(), 8) == ([2, 4, 8, 16, 32], True)


def test_one_that_kills_its_process_slows_down_shows_and_ends(db, monkeypatch):
    pauses, is_given_up = tries(monkeypatch, SystemExit(), runner.UNFINISHED_STARTS)
    assert (pauses[:3], is_given_up) == ([15] * 3, False)
    assert sum(pauses) > 45 * 60
    assert "keep failing" in next(doctor.jobs()).detail
    later()
    assert not Job.objects.exists()


@pytest.mark.parametrize("name", ["judge", "replay"])
def test_a_check_resumes_when_its_endpoint_is_back(world, rules, serve, name):
    case(world, "Hello?", must_not_say="zanzibar")
    endpoint = set_up(world, "judge" if name == "judge" else "model", serve(lambda call: 503))
    world.set_policy(required_verifiers=[name])
    proposal = propose(world)
    for _ in range(runner.ATTEMPTS + 1):
        later()
    assert check(world.agent.settled(proposal), name)["status"] == "errored"
    assert world.reviewer.decide(proposal).status_code == 409

    endpoint.answer = (
        as_both_judges(lambda _: CALM) if name == "judge" else lambda _: completion("Hi.")
    )
    later()
    assert check(world.agent.settled(proposal), name)["status"] == "passed"
    assert ok(world.reviewer.decide(proposal))["status"] == "applied"


def test_a_hanging_service_holds_only_its_own_threads(transactional_db, monkeypatch):
    inside, done, answers = [], [], threading.Event()

    def work(service):
        if service == Service.JUDGE:
            inside.append(service)
            answers.wait(60)
        done.append(service)

    monkeypatch.setattr(runner, "TURN_AWAY_FOR", runner.LEASE * 100)
    monkeypatch.setitem(JOB_TYPES, "work", JobType(work, None, lambda name: name and Service(name)))
    monkeypatch.setitem(ROUTINES, "work", Routine(lambda: work("judge"), 1, Service.JUDGE))
    try:
        for service in [*["judge"] * 8, "mail", ""]:
            enqueue("work", service, workspace="")
        # This thread stands for all of a worker's common ones.
        for job in Job.objects.order_by("held_until"):
            runner.take_turn(job.id)
            runner.run_routine("work")
        wait_for(lambda: sorted(done) == ["", "mail"], "the other jobs")
        assert len(inside) == fairness.LONG_JOBS_AT_ONCE + 1
    finally:
        answers.set()
    wait_for(lambda: not Job.objects.exists(), "those that were turned away")
