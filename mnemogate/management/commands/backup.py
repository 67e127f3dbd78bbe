import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from mnemogate.management.base import MnemogateCommand, add_common_arguments
from mnemogate.operations.backups.backup_restore import back_up

_RECIPIENTS = "MNEMOGATE_BACKUP_RECIPIENTS"


class Command(MnemogateCommand):
    help = "Write a consistent backup. It works while the server runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE")
        parser.add_argument("--force", action="store_true", help="even if the signing key is lost")
        parser.add_argument(
            "--recipient",
            action="append",
            metavar="PUBLIC_KEY",
            help=f"encrypt it to this key, which can be repeated (default: {_RECIPIENTS})",
        )
        add_common_arguments(parser, workspace=False)

    def handle(self, *args: Any, **options: Any) -> None:
        path = Path(options["file"])
        keys = options["recipient"] or os.environ.get(_RECIPIENTS, "").replace(",", " ").split()
        manifest = back_up(path, force=options["force"], public_keys=keys)
        made = {"file": path, "made_at": manifest.made_at.isoformat(), "bytes": path.stat().st_size}
        self.answer(
            made | {"encrypted": bool(keys)},
            f"Wrote {path}, encrypted to {', '.join(keys)}."
            if keys
            else f"Wrote {path}, not encrypted. It holds all of memory and any signing key: keep "
            "it private, or use --recipient.",
        )
