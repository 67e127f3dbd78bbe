from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from memory.errors import Invalid
from mnemogate.management.base import MnemogateCommand
from mnemogate.runtime.workers import THREADS, run_worker


class Command(MnemogateCommand):
    help = "Run jobs and schedules. Start as many as you like."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--threads", type=int, default=THREADS)
        parser.add_argument(
            "--no-beat", action="store_true", help="leave the schedules to `mnemogate beat`"
        )
        parser.add_argument("--heartbeat", type=Path, help="a file to touch while it gets on")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["no_beat"] and not settings.REDIS_URL:
            raise Invalid("--no-beat needs REDIS_URL, or no schedule would reach this worker.")
        source = "Redis" if settings.REDIS_URL else "the database, as REDIS_URL is not set"
        self.stdout.write(f"Taking jobs from {source}.")
        self.stdout.flush()
        settings.BROKER_REACHES_WORKER = True
        run_worker(options["threads"], beat=not options["no_beat"], pulse=options["heartbeat"])
