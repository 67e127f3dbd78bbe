"""The ``mnemogate`` command, which is also ``manage.py``."""

import os
import sys
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import ManagementUtility, get_commands, load_command_class
from django.db import OperationalError

from memory.errors import Refusal
from mnemogate.operations.doctor import findings
from mnemogate.runtime.startup import loading

#: These do not use the database, or manage its schema themselves.
_WITHOUT_MIGRATING = {"check", "makemigrations", "migrate", "showmigrations", "spectacular"}
_WITHOUT_MIGRATING |= {"backup", "doctor", "keygen", "restore"}
#: These wait for a database that is not up yet. Any other command fails at once.
_LASTING = {"beat", "serve", "worker"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "mnemogate.settings"
    arguments = sys.argv[1:]
    if arguments[:2] == ["audit", "verify-bundle"]:
        # An outsider runs this, so it must not load the settings, which make a data folder.
        from audit import offline

        offline.main(arguments[2:], "mnemogate audit verify-bundle")
        return
    try:
        _set_up(arguments)
        if arguments in ([], ["help"], ["-h"], ["--help"]):
            print(_usage())
        elif arguments == ["--version"]:
            print(version("mnemogate"))
        else:
            _run(arguments)
    except (ImproperlyConfigured, Refusal) as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(f"The database cannot be used: {' '.join(str(error).split())}")


def _set_up(arguments: list[str]) -> None:
    try:
        with loading():
            django.setup()
    except (ImproperlyConfigured, OSError, ValueError) as error:
        if arguments[:1] != ["doctor"]:
            raise
        found = findings.of_unloadable_settings(error)
        print(findings.report([found], as_json="--json" in arguments))
        sys.exit(1)


def _run(arguments: list[str]) -> None:
    from mnemogate.operations.migrate import connect_directly, ensure_current

    wants_help = {"-h", "--help"} & set(arguments)
    if arguments[0] in _LASTING and not wants_help:
        from mnemogate.runtime import waiting

        waiting.for_the_database(ensure_current)
    elif arguments[0] in get_commands().keys() - _WITHOUT_MIGRATING and not wants_help:
        ensure_current()
    elif arguments[0] in ("migrate", "showmigrations") and not wants_help:
        connect_directly()
    ManagementUtility(["mnemogate", *arguments]).execute()


def _usage() -> str:
    ours = sorted(name for name, app in get_commands().items() if app == "mnemogate")
    return "\n".join(
        [
            "usage: mnemogate COMMAND ...\n\nPull requests for an AI agent's memory.\n",
            *(f"  {name:<10} {load_command_class('mnemogate', name).help}" for name in ours),
            "\n`mnemogate COMMAND --help` says more. Django's own commands work too.",
        ]
    )
