from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.template.defaultfilters import pluralize

from governance.importers.actions.run_import import bring_in
from governance.importers.plan import BATCH
from governance.importers.readers.detect_format import read_paths
from governance.importers.readers.result import LABELS, Choices, Haul
from governance.importers.reports import Report, Target, by_reason
from memory.documents.selectors import steering
from memory.errors import Invalid
from memory.formats.entries import Kind
from memory.formats.import_files import Found
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor, Via
from mnemogate.management.base import MnemogateCommand, add_common_arguments, operator_in


class Command(MnemogateCommand):
    help = "Import rule files, skills, records, and other memory tools' exports for an agent."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("paths", nargs="+", type=Path, metavar="PATH")
        add("--as", required=True, dest="user", help="the reviewer who imports")
        add("--agent", required=True, help="the agent that they are for")
        add("--subject", default="", help="whom it is about, where the file does not say")
        add("--shared", action="store_true", help="serve records with no subject to every user")
        add("--from-agent", default="", help="which agent to take, if the file has several")
        add(
            "--subject-at",
            type=int,
            choices=range(1, LABELS + 1),
            metavar="N",
            help="which label of a LangGraph namespace is the subject, from 1",
        )
        add("--dates", choices=["dmy", "mdy"], help="how to read 01/02/2025")
        add("--name", help="a name for the document, if there is only one")
        add("--core", action="store_true", help="make core blocks, not rulebooks")
        add("--dry-run", action="store_true", help="say what would be imported")
        add_common_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        member = people.member(operator_in(options["workspace"]), options["user"])
        actor, dry_run = Actor.person(member, Via.COMMAND), options["dry_run"]
        actor.require_reviewer("import")
        agent = people.agent(actor, options["agent"])
        target = Target(agent, options["subject"].strip(), options["shared"])
        choices = Choices(
            options["dates"] or "",
            options["from_agent"].strip(),
            subject_at=options["subject_at"] or 0,
        )
        haul = read_paths(options["paths"], choices, steering(actor, agent))
        _adjust(haul, options["name"], core=options["core"])
        report = bring_in(actor, target, haul, dry_run=dry_run, progress=self._show_progress)
        self.answer(
            {
                "proposals": [] if dry_run else [each.id for _, each in report.proposals],
                "records": report.records,
                "skipped": [each._asdict() for each in report.skipped],
                "documents": [
                    {"where": where, "name": each.name, "kind": each.kind}
                    for where, each in report.proposals
                ],
                "quarantined": [{"why": why, "records": count} for why, count in report.holds],
                "warnings": report.warnings,
                "formats": report.formats,
                "failed": [each._asdict() for each in report.failures],
            },
            *_lines(report, dry_run=dry_run),
        )
        if report.failures:
            raise Invalid(_failure(report, dry_run=dry_run))

    def _show_progress(self, done: int, total: int) -> None:
        if total > BATCH:
            in_place = self.stderr.isatty() and done < total
            self.stderr.write(f"{done:,} of {total:,} records", str, "\r" if in_place else "\n")


def _lines(report: Report, *, dry_run: bool) -> Iterator[str]:
    yield from (f"{where}: {name}" for where, name in report.formats.items())
    for where, each in report.proposals:
        made = "would be proposed" if dry_run else each.id
        yield f"{where}: {made} as the {each.get_kind_display()} {each.name}"
    # Each of these needs mending, whereas what is only left out needs no more than a count.
    yield from (f"{where}: skipped. {why}" for where, why in report.refused)
    for why, (first, *rest) in by_reason(report.left_out):
        more = f" and {len(rest):,} more" if rest else ""
        yield f"{first}{more}: skipped. {why}"
    if report.records:
        written = "would be written" if dry_run else "written"
        yield f"{report.records:,} record{pluralize(report.records)} {written}."
    yield from (f"{count:,} of them in quarantine. {why}" for why, count in report.holds)
    yield from (f"Warning: {warning}" for warning in report.warnings)


def _failure(report: Report, *, dry_run: bool) -> str:
    done = "would be imported" if dry_run else "was imported"
    said = [f"Nothing {done} from {where}. {why}" for where, why in report.failures]
    return "\n".join([*said, f"The rest {done}."] if report.adds_anything else said)


def _adjust(haul: Haul, name: str | None, *, core: bool) -> None:
    count = sum(not found.is_included for found in haul.files) + len(haul.blocks)
    if name and count > 1:
        raise Invalid(f"--name needs one document, but {count} were found.")

    def adjusted(found: Found) -> Found:
        kind = Kind.CORE if core and found.kind is Kind.RULEBOOK else found.kind
        if name and not found.is_included:
            found = replace(found, name=name, is_named=True)
        return replace(found, kind=kind)

    haul.files = [*map(adjusted, haul.files)]
    haul.blocks = [replace(block, found=adjusted(block.found)) for block in haul.blocks]
