from celery import shared_task

from memory.jobs import queue, runner
from memory.jobs.registry import routine


@shared_task(name="mnemogate.job")
def run_job(job_id: str) -> None:
    runner.take_turn(job_id)


@shared_task(name="mnemogate.routine")
def run_routine(name: str) -> None:
    runner.run_routine(name)


@routine("jobs.sweep", seconds=1)
def sweep() -> None:
    queue.sweep()
