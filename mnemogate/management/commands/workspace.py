import json
from argparse import BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

from memory.errors import Invalid
from memory.workspaces import selectors
from memory.workspaces.actions import workspaces
from memory.workspaces.models import Workspace
from mnemogate.management import policy_input
from mnemogate.management.base import operator_in
from mnemogate.management.verbs import Answer, VerbCommand, table
from mnemogate.operations.transfer.export import export_workspace
from mnemogate.operations.transfer.restore import restore_workspace

_SOLO = "one approval is enough, and it may be the author's"


class Command(VerbCommand):
    help = "Create, list, export, restore and delete workspaces, and show or set their policy."

    def add_verbs(self) -> None:
        verb = self.verb("create", _create, "name", workspace=False)
        verb.add_argument("--solo", action="store_true", help=_SOLO)
        self.verb("list", _list, workspace=False)
        verb = self.verb("delete", _delete, "name", workspace=False)
        verb.add_argument("--yes", action="store_true", help="confirm; it cannot be undone")
        verb = self.verb("policy", _policy, "name", workspace=False)
        verb.add_argument("pairs", nargs="*", metavar="KEY=JSON", help="null restores a default")
        verb.add_argument("--file", type=Path, help="a JSON object that replaces every rule")
        verb.add_argument("--reset", action="store_true", help="give every rule its default")
        verb.add_argument("--solo", action=BooleanOptionalAction, help=_SOLO)
        self.verb("export", _export, "name", "file", workspace=False)
        verb = self.verb("restore", _restore, "file", workspace=False)
        verb.add_argument("--into", metavar="NAME", help="an empty workspace to replace")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["run"] in (_export, _restore):  # they have transactions of their own
            self.answer(*options["run"](Namespace(**options)))
        else:
            super().handle(*args, **options)


def _create(given: Namespace) -> Answer:
    """Create a workspace."""
    workspace = workspaces.create_workspace(None, given.name, solo=given.solo).workspace
    return Answer(
        _described(workspace),
        f"Created the workspace {workspace}. Give it an admin:\n\n"
        f"    mnemogate user create NAME --workspace {workspace.slug} --role admin\n",
    )


def _list(given: Namespace) -> Answer:
    """List the workspaces."""
    return table([*map(_described, selectors.all_workspaces())], "There is no workspace yet.")


def _delete(given: Namespace) -> Answer:
    """Delete a workspace, with its agents, documents and proposals."""
    actor = operator_in(given.name)
    if not given.yes:
        raise Invalid(f"This deletes all that {actor.workspace} holds, for good. Add --yes.")
    workspaces.delete_workspace(actor)
    return Answer({"deleted": actor.workspace_id}, f"Deleted the workspace {actor.workspace}.")


def _policy(given: Namespace) -> Answer:
    """Show the policy, after making any changes given."""
    actor = operator_in(given.name)
    rules = policy_input.from_file(given.file) if given.file else {}
    rules |= policy_input.from_pairs(given.pairs)
    # It is printed among the rules, so that what this command prints can be given back to it.
    solo = rules.pop("solo", None)
    if not isinstance(solo, bool | None):
        raise Invalid("solo must be true or false.")
    solo = solo if given.solo is None else given.solo
    if given.file or given.reset:
        stated = {name: value for name, value in rules.items() if value is not None}
        workspaces.set_policy(actor, stated, solo=solo)
    elif rules or solo is not None:
        workspaces.amend_policy(actor, rules, solo=solo)
    shown = {"solo": actor.workspace.solo} | actor.workspace.policy.model_dump(mode="json")
    return Answer(shown, json.dumps(shown, indent=2))


def _described(workspace: Workspace) -> dict[str, object]:
    return {
        "id": workspace.id,
        "name": workspace.name,
        "slug": workspace.slug,
        "solo": workspace.solo,
        "policy_version": workspace.policy_version,
    }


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
