from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from governance.compliance.json_ld.graph import as_json_ld, file_name
from memory.documents import selectors
from memory.documents.models import Document
from memory.errors import Invalid, NotFound
from memory.formats.entries import Kind
from memory.formats.export_files import write
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from mnemogate.management.base import MnemogateCommand, add_common_arguments, operator_in


class Command(MnemogateCommand):
    help = "Write an approved document to disk, as it was imported or with its provenance."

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
        parser.add_argument(
            "--format",
            choices=["source", "jsonld"],
            default="source",
            help="jsonld adds its history in W3C PROV (default: %(default)s)",
        )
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
        write_out = self.write_json_ld if options["format"] == "jsonld" else self.write_source
        write_out(actor, document, options)

    def write_source(self, actor: Actor, document: Document, options: dict[str, Any]) -> None:
        export = selectors.export(actor, document, options["at"])
        written = write(export, Kind(document.kind), options["to"])
        self.answer(
            {"files": written, "notes": export.notes},
            *(f"Wrote {path}" for path in written),
            *export.notes,
        )

    def write_json_ld(self, actor: Actor, document: Document, options: dict[str, Any]) -> None:
        content, to = as_json_ld(actor, document, options["at"]), options["to"]
        path = to / file_name(document) if to.is_dir() else to
        try:
            path.write_bytes(content)
        except OSError as error:
            raise Invalid(f"{path} cannot be written ({error.strerror}).") from None
        self.answer({"files": [path], "notes": []}, f"Wrote {path}")
