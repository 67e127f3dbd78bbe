from django.utils import timezone

from memory.jobs import runner
from memory.jobs.models import Job
from memory.jobs.queue import enqueue
from memory.jobs.registry import JOB_TYPES, JobType, Service


def test_long_jobs_leave_room_for_others_and_lose_no_attempt_by_waiting(db, monkeypatch):
    ran = []
    services = dict.fromkeys(["first", "second", "third"], Service.JUDGE) | {
        "hook": Service.WEBHOOK
    }

    def work(name):
        ran.append(name)
        # While this one holds its place, another thread would start the next.
        runner.drain()

    monkeypatch.setitem(JOB_TYPES, "work", JobType(work, None, services.get))
    for name in ("first", "second", "third", "hook", "quick"):
        enqueue("work", name, workspace="")
    runner.drain()
    assert ran == ["first", "second", "hook", "quick"]
    assert Job.objects.get().attempts == 0

    Job.objects.update(held_until=timezone.now())
    runner.drain()
    assert ran[-1] == "third"
