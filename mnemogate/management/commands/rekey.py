from argparse import ArgumentParser
from typing import Any

from audit import rotation
from memory.errors import Conflict
from memory.workspaces.management.base import MnemogateCommand, add_common_arguments
from mnemogate import occupancy
from mnemogate.rekeying import rekey


class Command(MnemogateCommand):
    help = "Encrypt stored secrets under a new secret key, or replace the audit log's signing key."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--signing-key",
            action="store_true",
            help="replace the key that signs the audit logs; stop the server and workers first",
        )
        add_common_arguments(parser, workspace=False)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["signing_key"]:
            self._replace_signing_key()
        else:
            self._encrypt_anew()

    def _encrypt_anew(self) -> None:
        tally = rekey()
        if tally.unreadable:
            raise Conflict(
                f"No known key opens some secrets ({tally}). Add the key that they were stored "
                f"under to MNEMOGATE_OLD_SECRET_KEYS, and run this again. The other "
                f"{tally.readable} are under the current key."
            )
        self.answer(
            {"encrypted": tally.readable},
            f"All stored secrets ({tally.readable}) are under the current key.",
        )

    def _replace_signing_key(self) -> None:
        with occupancy.alone():
            broken = rotation.rotate()
        self.answer(
            {"broken_logs": broken},
            "The signing key is new. Make a backup, and give each workspace's auditors what "
            "`mnemogate audit key` now prints.",
            *(
                f"The log of {key} is broken, and was not signed. {why}"
                for key, why in broken.items()
            ),
        )
