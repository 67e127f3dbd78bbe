from argparse import ArgumentParser
from typing import Any

from audit import rotation
from memory.errors import Conflict
from mnemogate.management.base import MnemogateCommand, add_common_arguments
from mnemogate.operations import data_lock
from mnemogate.operations.rekey import rekey


class Command(MnemogateCommand):
    help = "Encrypt stored secrets under a new secret key, or replace the audit log's signing key."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--signing-key",
            action="store_true",
            help="replace the key that signs the audit logs; stop the server and workers first",
        )
        parser.add_argument(
            "--force", action="store_true", help="do so though logs are broken, or the key is lost"
        )
        add_common_arguments(parser, workspace=False)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["signing_key"]:
            self._replace_signing_key(force=options["force"])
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

    def _replace_signing_key(self, *, force: bool) -> None:
        with data_lock.alone():
            if not force and (broken := rotation.broken_logs()):
                faults = " ".join(
                    f"The log of {key} is broken. {why}" for key, why in broken.items()
                )
                raise Conflict(f"{faults} Mend that first, or add --force. Nothing was changed.")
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
