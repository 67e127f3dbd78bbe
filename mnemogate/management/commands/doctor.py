import sys
from argparse import ArgumentParser
from typing import Any

from memory.workspaces.management.base import MnemogateCommand, add_common_arguments
from mnemogate.doctor.examination import examine
from mnemogate.doctor.findings import is_healthy, report


class Command(MnemogateCommand):
    help = "Say what is wrong with this installation, and how to mend it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_common_arguments(parser, workspace=False)

    def handle(self, *args: Any, **options: Any) -> None:
        findings = examine()
        self.stdout.write(report(findings, as_json=self.as_json))
        if not is_healthy(findings):
            sys.exit(1)
