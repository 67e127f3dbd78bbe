from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import Any

from audit import epochs, offline, read_log, sealer, signing_key
from audit.archive import archive
from audit.errors import Invalid
from audit.files import whole_file
from governance.compliance.integrity import actions, verification
from memory.errors import Conflict, NotFound
from memory.workspaces import selectors
from mnemogate.management.base import MnemogateCommand, add_common_arguments


class Command(MnemogateCommand):
    """Not a VerbCommand: these commit as they go, and also take a deleted workspace's id."""

    help = "Verify, export and archive the audit log."

    def add_arguments(self, parser: ArgumentParser) -> None:
        verbs = parser.add_subparsers(required=True, dest="verb")

        def verb(word: str, run: Callable[..., None]) -> ArgumentParser:
            own = verbs.add_parser(word, help=run.__doc__, description=run.__doc__)
            own.set_defaults(run=run)
            add_common_arguments(own)
            return own

        verb("verify", self._verify)
        verb("checkpoint", self._checkpoint)
        verb("key", self._key)
        verb("archive", self._archive)
        export = verb("export", self._export)
        export.add_argument("--to", required=True, type=Path, metavar="FILE")
        export.add_argument("--event", type=int, metavar="N", help="prove this one event alone")
        # Listed here, but run by mnemogate.cli before anything looks for a data folder.
        verbs.add_parser("verify-bundle", help=offline.HELP)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            options["run"](_log_named(options["workspace"]), options)
        except Invalid as error:
            raise Conflict(str(error)) from None

    def _verify(self, workspace_id: str, options: dict[str, Any]) -> None:
        """Check the log, and live documents against the log."""
        report = verification.verify(workspace_id)
        faults = [str(fault) for fault in report.faults]
        self.answer(
            {"ok": not faults, **report._asdict(), "faults": faults},
            *faults or [f"Verified. Events: {report.events:,}. Documents: {report.documents:,}."],
        )
        if faults:
            raise Conflict(f"The check failed, with {len(faults)} fault{'s' * (len(faults) > 1)}.")

    def _checkpoint(self, workspace_id: str, options: dict[str, Any]) -> None:
        """Seal what is waiting, and print the signed checkpoint."""
        sealer.seal(workspace_id)
        note = read_log.latest_note(workspace_id)
        self.answer({"checkpoint": note}, note)

    def _key(self, workspace_id: str, options: dict[str, Any]) -> None:
        """Print the public key that verifies checkpoints, bundles and receipts."""
        key = signing_key.verifier_key(workspace_id)
        self.answer({"key": key}, key)

    def _archive(self, workspace_id: str, options: dict[str, Any]) -> None:
        """Move old events to the archive now."""
        moved = archive(workspace_id)
        self.answer({"moved": moved}, f"Events moved: {moved:,}.")

    def _export(self, workspace_id: str, options: dict[str, Any]) -> None:
        """Write a bundle that verifies offline."""
        path, key = options["to"], signing_key.verifier_key(workspace_id)
        operator, leaf = epochs.Operator(workspace_id), options["event"]
        try:
            with whole_file(path) as file:
                if leaf is None:
                    file.writelines(actions.logged_export(operator))
                else:
                    file.writelines(actions.logged_proof(operator, leaf))
        except OSError as error:
            raise Conflict(f"{path} cannot be written ({error.strerror}).") from None
        self.answer({"file": path, "key": key}, f"Wrote {path}. Its public key:\n\n    {key}")


def _log_named(name: str) -> str:
    try:
        return selectors.workspace_named(name).id
    except NotFound:
        if name in epochs.every_log():
            return name
        raise
