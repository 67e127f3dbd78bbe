from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from mnemogate.management.base import MnemogateCommand, add_common_arguments
from mnemogate.operations.backups.encryption import create_key


class Command(MnemogateCommand):
    help = "Make a key for encrypted backups."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="where to write the secret key")
        add_common_arguments(parser, workspace=False)

    def handle(self, *args: Any, **options: Any) -> None:
        path = Path(options["file"])
        public_key = create_key(path)
        self.answer(
            {"file": path, "public_key": public_key},
            f"Wrote {path}. Keep it away from this server: a restore needs it, and a backup never.",
            f"Encrypt with: mnemogate backup FILE --recipient {public_key}",
        )
