"""What all of Mnemogate's commands share."""

import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from memory.errors import Invalid, Refusal
from memory.formats.storable import UNSTORABLE
from memory.workspaces import selectors
from memory.workspaces.actors import Actor


class MnemogateCommand(BaseCommand):
    """Turns a refusal into one clear message and a non-zero exit."""

    requires_system_checks = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def execute(self, *args: Any, **options: Any) -> str | None:
        self.as_json = bool(options.get("json"))
        try:
            for value in options.values():
                for each in value if isinstance(value, list) else [value]:
                    if isinstance(each, str) and UNSTORABLE.search(each):
                        raise Invalid(f"The argument {each!a} is not UTF-8 text.")
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.detail) from None

    def answer(self, value: object, *lines: str) -> None:
        """Print the value with ``--json``, and otherwise the lines."""
        self.stdout.write(json.dumps(value, default=str) if self.as_json else "\n".join(lines))


def add_common_arguments(parser: ArgumentParser, *, workspace: bool = True) -> None:
    if workspace:
        parser.add_argument("--workspace", required=True, help="the workspace's name")
    parser.add_argument("--json", action="store_true", help="print one JSON value")


def operator_in(workspace_name: str) -> Actor:
    return Actor.operator(selectors.workspace_named(workspace_name))
