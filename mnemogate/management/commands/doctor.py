import sys
from argparse import ArgumentParser
from typing import Any

from mnemogate.management.base import MnemogateCommand, add_common_arguments
from mnemogate.operations.doctor.checks import examine
from mnemogate.operations.doctor.findings import is_healthy, report


class Command(MnemogateCommand):
    help = "Say what is wrong with this installation, and how to mend it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_common_arguments(parser, workspace=False)

    def handle(self, *args: Any, **options: Any) -> None:
        findings = examine()
        self.stdout.write(report(findings, as_json=self.as_json))
        if not is_healthy(findings):
            sys.exit(1)
