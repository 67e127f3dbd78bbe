"""the CPU time of a page of ten items, as their number grows"""

import json
import subprocess
import sys
from collections.abc import Iterator

from benchmarks.harness import Comparison
from tests.support.installation import CHECKOUT, Installation

TARGET = 1.5
FEW, MANY = 500, 5_000


def measure(server: Installation) -> Iterator[Comparison]:
    server.stop()
    command = [sys.executable, "-m", "benchmarks.item_pages", str(FEW), str(MANY)]
    times = json.loads(subprocess.check_output(command, cwd=CHECKOUT, env=server.environment))
    print(f"  /items/search with a limit of 10, among {MANY:,} / {FEW:,} items:")
    for case, (few, many) in times.items():
        yield Comparison(case, many, few, TARGET)
