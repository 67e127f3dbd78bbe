from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from mnemogate.management.base import MnemogateCommand, add_common_arguments
from mnemogate.operations import rekey
from mnemogate.operations.backups.backup_restore import adopt, restore

_NEW_KEY = "Its signing key had been retired, so there is a new one: see `mnemogate audit key`."
_SECRETS = (
    "This server's secret key does not open some endpoints', channels' or second factors' secrets "
    "({}), so those do not work. Put the key that the backup was made under in "
    "MNEMOGATE_OLD_SECRET_KEYS, and run `mnemogate rekey`."
)


class Command(MnemogateCommand):
    help = "Replace the database with a backup, and apply later erasures again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument("file", metavar="FILE", nargs="?")
        source.add_argument(
            "--adopt",
            action="store_true",
            help="the database was put back by other means: do only what must follow",
        )
        parser.add_argument(
            "--identity", metavar="KEY_FILE", type=Path, help="the secret key, if it is encrypted"
        )
        add_common_arguments(parser, workspace=False)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["adopt"]:
            what, outcome = "Adopted the database", adopt()
        else:
            manifest, outcome = restore(Path(options["file"]), options["identity"])
            what = f"Restored the backup of {manifest.made_at:%Y-%m-%d %H:%M} UTC"
        secrets = rekey.survey()
        self.answer(
            outcome._asdict() | {"unreadable_secrets": secrets.unreadable.total()},
            f"{what}. Ledger entries applied again: {outcome.reapplied:,}.",
            "Passwords, second factors, policy, locks and reviewers' limits are as they were then.",
            *([_NEW_KEY] if outcome.new_signing_key else []),
            *([_SECRETS.format(secrets)] if secrets.unreadable else []),
            *(f"The log of {key} is broken. {why}" for key, why in outcome.broken_logs.items()),
        )
