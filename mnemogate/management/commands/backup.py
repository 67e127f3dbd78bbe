from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from mnemogate.management.base import MnemogateCommand, add_common_arguments
from mnemogate.operations.backups.backup_restore import back_up


class Command(MnemogateCommand):
    help = "Write a consistent backup. It works while the server runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE")
        parser.add_argument("--force", action="store_true", help="even if the signing key is lost")
        add_common_arguments(parser, workspace=False)

    def handle(self, *args: Any, **options: Any) -> None:
        path = Path(options["file"])
        manifest = back_up(path, force=options["force"])
        self.answer(
            {"file": path, "made_at": manifest.made_at.isoformat(), "bytes": path.stat().st_size},
            f"Wrote {path}. It holds all of memory and any signing key: keep it private.",
        )
