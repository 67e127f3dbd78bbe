import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from memory.errors import Invalid
from mnemogate.management.base import MnemogateCommand, add_common_arguments
from mnemogate.management.policy_input import text_of
from mnemogate.operations.apply import description
from mnemogate.operations.apply.installation import apply
from mnemogate.operations.apply.yaml_source import Source


class Command(MnemogateCommand):
    help = "Make workspaces, policy, members, agents and endpoints match a YAML file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--dry-run", action="store_true", help="show the plan; change nothing")
        parser.add_argument(
            "--prune", action="store_true", help="also remove what the file's sections leave out"
        )
        add_common_arguments(parser, workspace=False)

    def handle(self, *args: Any, **options: Any) -> None:
        path, dry_run = options["file"], options["dry_run"]
        try:
            source = Source(text_of(path), str(path))
            wanted = description.read(source, os.environ)
            report = apply(source, wanted, dry_run=dry_run, prune=options["prune"])
        except Invalid as fault:
            raise Invalid(f"Nothing was changed.\n{fault.detail}") from None
        count = len(report.changes)
        changes = f"{count} change{'s' * (count != 1)}"
        summary = f"This dry run would make {changes}." if dry_run else f"Made {changes}."
        value = report.as_json() | {"dry_run": dry_run}
        self.answer(value, *report.lines(), summary if count else "No changes.")
