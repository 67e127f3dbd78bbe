from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from memory.documents import selectors
from memory.documents.models import Document
from memory.errors import NotFound
from memory.formats.entries import Kind
from memory.formats.exporting import write
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.management.base import MnemogateCommand, add_common_arguments, operator_in


class Command(MnemogateCommand):
    help = "Write an approved document to disk, encoded as it was imported."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("document", help="the document's name or id")
        parser.add_argument(
            "--to",
            required=True,
            type=Path,
            help="a skill's folder; for other kinds a file, or a folder to put it in",
        )
        parser.add_argument("--agent", help="whose document, if several have this name")
        parser.add_argument("--at", type=int, metavar="VERSION", help="default: the live version")
        add_common_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        actor, reference = operator_in(options["workspace"]), options["document"]
        if options["agent"] and not selectors.is_id(reference):
            agent = people.agent(actor, options["agent"])
            document = selectors.named(actor, reference, agent=agent)
            if document is None:
                raise NotFound(f"{agent} has no document named {reference!r}.")
        else:
            document = selectors.document(actor, reference, with_retired=True)
        self.write_out(actor, document, options)

    def write_out(self, actor: Actor, document: Document, options: dict[str, Any]) -> None:
        export = selectors.export(actor, document, options["at"])
        written = write(export, Kind(document.kind), options["to"])
        self.answer(
            {"files": written, "notes": export.notes},
            *(f"Wrote {path}" for path in written),
            *export.notes,
        )
