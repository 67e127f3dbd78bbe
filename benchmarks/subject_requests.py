"""export and erasure with 20,000 records / with 2,000, in CPU time and in peak memory"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure
from benchmarks.harness import Comparison
from tests.support.installation import CHECKOUT, Installation

TIME_TARGET = 12
MEMORY_TARGET = 1.5
SMALL, LARGE = 2_000, 20_000
OPERATIONS = {"access": "export", "erasure": "erasure, purge and scan"}


def measure(server: Installation) -> Iterator[Comparison | Figure]:
    # Each size has a database to itself, and no server whose worker would take the job.
    server.stop()
    small, large = _figures(SMALL), _figures(LARGE)
    for kind, what in OPERATIONS.items():
        yield Comparison(what, large[kind]["seconds"], small[kind]["seconds"], TIME_TARGET)
        more, less = (max(each[kind]["megabytes"]) for each in (large, small))
        shown = f"{more:.1f} MB / {less:.1f} MB = {more / less:5.2f}"
        yield Figure("  its peak memory", more / less, shown, at_most=MEMORY_TARGET)


def _figures(size: int) -> dict[str, dict[str, list[float]]]:
    with TemporaryDirectory() as folder, Installation(Path(folder)) as installation:
        installation.run("migrate").check_returncode()
        output = subprocess.check_output(
            [sys.executable, "-m", "benchmarks.answering", str(size)],
            cwd=CHECKOUT,
            env=installation.environment | {"MNEMOGATE_PURGE_HOURS": "0"},
        )
    figures: dict[str, dict[str, list[float]]] = json.loads(output)
    return figures
