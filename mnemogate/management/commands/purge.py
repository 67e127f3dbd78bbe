from typing import Any

from governance.compliance.rights.execution import purge_and_complete
from mnemogate.management.base import MnemogateCommand


class Command(MnemogateCommand):
    help = "Purge erased data from the database's files now. On PostgreSQL this locks tables."

    def handle(self, *args: Any, **options: Any) -> None:
        purge_and_complete()
        self.stdout.write("Nothing that was erased is waiting to be purged.")
