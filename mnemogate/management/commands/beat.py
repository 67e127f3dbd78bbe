from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from memory.errors import Invalid
from mnemogate.management.base import MnemogateCommand
from mnemogate.runtime.workers import run_beat


class Command(MnemogateCommand):
    help = "Run only the schedules, for workers that were started with --no-beat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--heartbeat", type=Path, help="a file to touch while it gets on")

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise Invalid("A beat of its own needs REDIS_URL, to reach the workers.")
        self.stdout.write("Sending the schedules to Redis.")
        self.stdout.flush()
        run_beat(options["heartbeat"])
