"""``python -m docs.generate`` writes the reference pages that come from the code."""

import json
import os
from argparse import SUPPRESS, Action, ArgumentParser, _SubParsersAction
from collections.abc import Iterable, Iterator
from pathlib import Path

import django
from django.core.management import get_commands, load_command_class

FOLDER = Path(__file__).parent / "reference"
_NOTE = "<!-- Written by `make docs`, from the code. -->"
_COMMON = ("--help", "--json", "--workspace")


def pages() -> dict[Path, str]:
    made = {"commands.md": _commands(), "policy.md": _policy()}
    return {FOLDER / name: "\n".join([_NOTE, *lines, ""]) for name, lines in made.items()}


def _commands() -> Iterator[str]:
    yield "# Commands\n"
    yield "`mnemogate COMMAND --help` explains each option. Most take `--workspace NAME`, and with"
    yield "`--json` print one JSON value. They work while the server runs.\n"
    rows: list[tuple[str, str]] = []
    for name in sorted(name for name, app in get_commands().items() if app == "mnemogate"):
        command = load_command_class("mnemogate", name)
        parser = command.create_parser("mnemogate", name)
        rows += _uses(name, parser, command.help)
    yield from _table(("`mnemogate …`", "Does"), rows)


def _uses(name: str, parser: ArgumentParser, does: str) -> Iterator[tuple[str, str]]:
    verbs = next((each for each in parser._actions if isinstance(each, _SubParsersAction)), None)
    if verbs is None:
        shown = (_argument(each) for each in parser._actions if _is_worth_showing(each))
        yield f"`{' '.join([name, *shown])}`", does
        return
    helps = {each.dest: each.help or "" for each in verbs._choices_actions}
    for verb, its_parser in verbs.choices.items():
        yield from _uses(f"{name} {verb}", its_parser, helps.get(verb, ""))


def _is_worth_showing(action: Action) -> bool:
    return action.help != SUPPRESS and not set(action.option_strings) & set(_COMMON)


def _argument(action: Action) -> str:
    shown = action.option_strings[0] if action.option_strings else action.dest.upper()
    shown += " …" if action.option_strings and action.nargs != 0 else ""
    return shown if action.required else f"[{shown}]"


def _policy() -> Iterator[str]:
    from memory.workspaces.policy import Policy

    yield "# Policy\n"
    yield "A workspace's rules. An admin changes them under **Settings → Policy**, which explains"
    yield "each one, or by command:\n"
    yield "    mnemogate workspace policy acme approvals_high=3\n"
    yield "With `--solo`, one approval is enough at any risk, and it may be the author's. If the"
    yield "stored policy is broken, nothing can be approved.\n"
    defaults = Policy().model_dump(mode="json")
    rows = (
        (f"`{name}`", field.title or "", _default(defaults[name]))
        for section in Policy.sections()
        for name, field in section.model_fields.items()
    )
    yield from _table(("Rule", "On the page", "Default"), rows)


def _default(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return "" if value in ("", []) else f"`{text}`" if len(text) < 40 else "See the page"


def _table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> Iterator[str]:
    for row in (header, ("---",) * len(header), *rows):
        yield f"| {' | '.join(' '.join(cell.split()).replace('|', '/') for cell in row)} |"


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "mnemogate.settings"
    django.setup()
    for path, text in pages().items():
        path.write_text(text)
