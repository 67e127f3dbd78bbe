from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from memory.workspaces.management.base import MnemogateCommand
from mnemogate.workers import THREADS, run_worker


class Command(MnemogateCommand):
    help = "Run jobs and schedules. Start as many as you like."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--threads", type=int, default=THREADS)

    def handle(self, *args: Any, **options: Any) -> None:
        source = "Redis" if settings.REDIS_URL else "the database, as REDIS_URL is not set"
        self.stdout.write(f"Taking jobs from {source}.")
        self.stdout.flush()
        settings.BROKER_REACHES_WORKER = True
        run_worker(options["threads"])
