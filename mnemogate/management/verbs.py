"""Commands of the form ``mnemogate NOUN VERB``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.core.management.base import CommandParser
from django.db import transaction

from memory.workspaces.actions.keys import DEFAULT_DAYS
from mnemogate.management.base import MnemogateCommand, add_common_arguments, operator_in


class Answer(NamedTuple):
    """What to print with ``--json``, and what to print without."""

    value: object
    text: str


class _VerbParser(CommandParser):
    """Lets options come before a list of values, which argparse would already have closed."""

    _is_parsing = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        # Some versions of Python implement intermixed parsing by calling this method again.
        if self._is_parsing:
            return super().parse_known_args(args, namespace)
        self._is_parsing = True
        try:
            return self.parse_known_intermixed_args(args, namespace)
        finally:
            self._is_parsing = False


class VerbCommand(MnemogateCommand):
    """Runs one verb in one transaction, and prints its answer once that has committed.

    A verb is a function of the parsed arguments, and its docstring is its help. With
    ``--workspace``, the arguments also hold the operator as ``actor``.
    """

    def add_verbs(self) -> None:
        raise NotImplementedError

    def add_arguments(self, parser: ArgumentParser) -> None:
        self._verbs = parser.add_subparsers(required=True, dest="verb", parser_class=_VerbParser)
        self.add_verbs()

    def verb(
        self,
        word: str,
        run: Callable[[Namespace], Answer],
        *positionals: str,
        workspace: bool = True,
    ) -> ArgumentParser:
        parser = self._verbs.add_parser(word, help=run.__doc__, description=run.__doc__)
        parser.set_defaults(run=run)
        for name in positionals:
            parser.add_argument(name, metavar=name.upper())
        add_common_arguments(parser, workspace=workspace)
        return parser

    def handle(self, *args: Any, **options: Any) -> None:
        with transaction.atomic():
            if "workspace" in options:
                options["actor"] = operator_in(options["workspace"])
            answer = options["run"](Namespace(**options))
        self.answer(*answer)


def add_key_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--label", default="", help="where the key or token will be used")
    parser.add_argument(
        "--days", type=int, default=DEFAULT_DAYS, help="its lifetime (default: %(default)s)"
    )


def shown_once(what: str, secret: str) -> str:
    return f"{what}, which is not shown again:\n\n    {secret}\n"


def table(rows: Sequence[Mapping[str, object]], when_empty: str) -> Answer:
    if not rows:
        return Answer([], when_empty)
    cells = [
        [heading.replace("_", " ").upper() for heading in rows[0]],
        *([_cell(value) for value in row.values()] for row in rows),
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    plain = [
        {key: v.isoformat() if isinstance(v, datetime) else v for key, v in row.items()}
        for row in rows
    ]
    return Answer(plain, "\n".join(lines))


def _cell(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case datetime():
            return f"{value:%Y-%m-%d %H:%M}"
        case list():
            return ", ".join(value)
        case None | "":
            return "-"
    return str(value)
