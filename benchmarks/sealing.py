"""sealing and proofs in a log of 1,000,000 events / in one of 10,000"""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Comparison, take_turns
from tests.support.installation import CHECKOUT, Installation

TARGET = 2
SMALL, LARGE = 10_000, 1_000_000
OPERATIONS = {
    "seal_one": "sealing 1 event",
    "seal_twenty": "sealing 20 events",
    "prove_event": "proving and verifying an event",
    "prove_growth": "proving and verifying consistency",
}


def measure(server: Installation) -> Iterator[Comparison]:
    # Each log has a database to itself, and no server whose sealer would do the work first.
    server.stop()
    with ExitStack() as stack:
        logs = {size: _start_log(stack, size) for size in (SMALL, LARGE)}
        cases = {(name, size): partial(logs[size], name) for name in OPERATIONS for size in logs}
        samples = take_turns(cases, rounds=100, warm_up=10)
    for name, what in OPERATIONS.items():
        yield Comparison(what, samples[name, LARGE], samples[name, SMALL], TARGET)


def _start_log(stack: ExitStack, size: int) -> Callable[[str], float]:
    folder = Path(stack.enter_context(TemporaryDirectory()))
    installation = stack.enter_context(Installation(folder))
    installation.run("migrate").check_returncode()
    process = subprocess.Popen(
        [sys.executable, "-m", "benchmarks.sealed_log", str(size)],
        cwd=CHECKOUT,
        env=installation.environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    stack.enter_context(process)

    def time(operation: str) -> float:
        assert process.stdout
        print(operation, file=process.stdin, flush=True)
        return float(process.stdout.readline())

    return time
