from argparse import ArgumentParser
from typing import Any

from governance.compliance.prov.graph import as_json_ld, file_name
from memory.documents.management.commands import export
from memory.documents.models import Document
from memory.errors import Invalid
from memory.workspaces.actors import Actor


class Command(export.Command):
    help = "Write an approved document to disk, as it was imported or with its provenance."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--format",
            choices=["source", "jsonld"],
            default="source",
            help="jsonld adds its history in W3C PROV (default: %(default)s)",
        )

    def write_out(self, actor: Actor, document: Document, options: dict[str, Any]) -> None:
        if options["format"] == "source":
            super().write_out(actor, document, options)
            return
        content, to = as_json_ld(actor, document, options["at"]), options["to"]
        path = to / file_name(document) if to.is_dir() else to
        try:
            path.write_bytes(content)
        except OSError as error:
            raise Invalid(f"{path} cannot be written ({error.strerror}).") from None
        self.answer({"files": [path], "notes": []}, f"Wrote {path}")
