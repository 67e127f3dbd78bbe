"""what an incident costs, as the rest of the workspace grows and as its own reach does"""

import json
import subprocess
import sys
from collections.abc import Iterator

from benchmarks.harness import Comparison
from tests.support.installation import CHECKOUT, Installation

OTHERS_TARGET, REACH_TARGET = 2, 12
FEW, MANY = 10_000, 1_000_000


def measure(server: Installation) -> Iterator[Comparison]:
    # Its worker would take the jobs that are being timed, and embed a million records.
    server.stop()
    command = [sys.executable, "-m", "benchmarks.poisoned", str(FEW), str(MANY)]
    few, many = json.loads(subprocess.check_output(command, cwd=CHECKOUT, env=server.environment))
    print(f"  Opening, previewing, containing and lifting, among {MANY:,} / {FEW:,} other records:")
    for terms in ("origin", "subject", "period"):
        yield Comparison(f"1,000 records, by {terms}", many[terms], few[terms], OTHERS_TARGET)
    yield Comparison("1,000 records, by words", many["words"], few["words"])
    yield Comparison("10,000 / 1,000 records", few["tenfold"], few["origin"], REACH_TARGET)
