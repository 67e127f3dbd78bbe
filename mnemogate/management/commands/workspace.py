from argparse import Namespace
from pathlib import Path
from typing import Any

from memory.workspaces.management.base import operator_in
from memory.workspaces.management.commands import workspace
from memory.workspaces.management.verbs import Answer
from mnemogate.leaving.exporting import export_workspace
from mnemogate.leaving.restoring import restore_workspace


class Command(workspace.Command):
    help = "Create, list, export, restore and delete workspaces, and show or set their policy."

    def add_verbs(self) -> None:
        super().add_verbs()
        self.verb("export", _export, "name", "file", workspace=False)
        verb = self.verb("restore", _restore, "file", workspace=False)
        verb.add_argument("--into", metavar="NAME", help="an empty workspace to replace")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["run"] in (_export, _restore):  # they have transactions of their own
            self.answer(*options["run"](Namespace(**options)))
        else:
            super().handle(*args, **options)


def _export(given: Namespace) -> Answer:
    """Write all that a workspace holds to one file."""
    manifest = export_workspace(operator_in(given.name), Path(given.file))
    return Answer(
        {"id": manifest.workspace, "file": given.file},
        f"Wrote {given.file}. It holds personal data and secrets, unencrypted: keep it safe.",
    )


def _restore(given: Namespace) -> Answer:
    """Take in a workspace from its file, and apply later erasures again."""
    made, rows, reapplied, notes = restore_workspace(Path(given.file), into=given.into)
    summary = f"Restored {made}. Rows: {rows:,}. Ledger entries applied again: {reapplied:,}."
    return Answer(
        {"id": made.id, "name": made.name, "rows": rows, "reapplied": reapplied, "notes": notes},
        "\n".join([summary, *notes]),
    )
