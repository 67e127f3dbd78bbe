from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from governance.proposals.actions.importing import import_documents
from memory.errors import Invalid
from memory.formats.entries import Kind
from memory.formats.importing import Reading, read_paths
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor, Via
from memory.workspaces.management.base import MnemogateCommand, add_common_arguments, operator_in


class Command(MnemogateCommand):
    help = "Propose rule files and skill folders as an agent's documents."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--as", required=True, dest="user", help="the reviewer who proposes")
        parser.add_argument("--agent", required=True, help="the agent that they are for")
        parser.add_argument("--name", help="a name for the document, if there is only one")
        parser.add_argument("--core", action="store_true", help="make core blocks, not rulebooks")
        parser.add_argument("--dry-run", action="store_true", help="say what would be proposed")
        add_common_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        member = people.member(operator_in(options["workspace"]), options["user"])
        dry_run = options["dry_run"]
        reading = _adjusted(read_paths(options["paths"]), options["name"], core=options["core"])
        imported = import_documents(
            Actor.person(member, Via.COMMAND), options["agent"], reading, dry_run=dry_run
        )
        self.answer(
            {
                "proposals": [] if dry_run else [each.id for _, each in imported.proposals],
                "records": 0,
                "skipped": [{"where": each.where, "why": each.why} for each in imported.skipped],
                "documents": [
                    {"where": found.where, "name": each.name, "kind": each.kind}
                    for found, each in imported.proposals
                ],
            },
            *(
                f"{found.where}: {'would be proposed' if dry_run else each.id} "
                f"as the {each.get_kind_display()} {each.name}"
                for found, each in imported.proposals
            ),
            *(f"{each.where}: skipped. {each.why}" for each in imported.skipped),
        )
        if not imported.proposals and not imported.unchanged:
            why = (
                imported.refused[0].why if imported.refused else "No rule file or skill was found."
            )
            raise Invalid(f"Nothing was imported. {why}")


def _adjusted(reading: Reading, name: str | None, *, core: bool) -> Reading:
    if name and len(reading.found) > 1:
        raise Invalid(f"--name needs one document, but {len(reading.found)} were found.")
    found = [
        replace(
            each,
            name=name or each.name,
            kind=Kind.CORE if core and each.kind is Kind.RULEBOOK else each.kind,
        )
        for each in reading.found
    ]
    return Reading(found, reading.skipped)
