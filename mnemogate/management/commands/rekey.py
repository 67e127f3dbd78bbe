from argparse import ArgumentParser
from typing import Any

from memory.errors import Conflict
from memory.workspaces.management.base import MnemogateCommand, add_common_arguments
from mnemogate.rekeying import rekey


class Command(MnemogateCommand):
    help = "Encrypt stored secrets anew, after MNEMOGATE_SECRET_KEY has changed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_common_arguments(parser, workspace=False)

    def handle(self, *args: Any, **options: Any) -> None:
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
