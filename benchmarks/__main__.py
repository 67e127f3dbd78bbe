"""``python -m benchmarks [name ...]``. It exits with 1 if a target is missed."""

import os
import platform
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from importlib import import_module
from inspect import signature
from types import ModuleType
from typing import Protocol

from benchmarks.harness import running_server
from benchmarks.recall import locomo
from tests.support.installation import ON_SERVICES

#: Each names a module with a docstring and ``measure``, which may ask for ``server`` or for
#: ``conversations``.
BENCHMARKS = {
    "checking": "checking",
    "reading": "reading",
    "prepared": "prepared",
    "parsing": "parsing",
    "queue": "queue_pages",
    "recall-quality": "recall.quality",
    "recall-updates": "recall.updates",
    "recall-speed": "recall.speed",
    "recall-runs": "recall.runs",
    "recall-scale": "recall.scale",
    "items": "items",
    "verifiers": "verifiers",
    "sealing": "sealing",
    "subject-requests": "subject_requests",
    "erasure-cost": "erasure_cost",
    "incidents": "incidents",
    "checkouts": "checkouts",
    "credit": "credit",
    "dashboards": "dashboards",
    "trials": "trials",
    "loop": "loop",
    "faults": "faults",
    "load": "load",
    "quick-start": "quick_start",
}


class Result(Protocol):
    @property
    def is_missed(self) -> bool: ...


def measure(benchmark: ModuleType) -> Iterator[Result]:
    needs = signature(benchmark.measure).parameters
    if "server" in needs:
        with running_server() as server:
            yield from benchmark.measure(server)
    elif "conversations" not in needs:
        yield from benchmark.measure()
    elif conversations := locomo.load():
        yield from benchmark.measure(conversations)
    else:
        print("  Skipped: MNEMOGATE_CORPUS does not name a folder with locomo/ in it.")


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="name", help=", ".join([*BENCHMARKS, "recall"]))
    asked = parser.parse_args().names or list(BENCHMARKS)
    if unknown := set(asked) - {*BENCHMARKS, "recall"}:
        parser.error(f"no benchmark is named {min(unknown)}; choose from {', '.join(BENCHMARKS)}")

    print(
        f"{'PostgreSQL and Redis' if ON_SERVICES else 'SQLite'}, "
        f"Python {platform.python_version()}, {os.cpu_count()} cores ({platform.machine()}), "
        f"load {os.getloadavg()[0]:.1f}. Times are medians."
    )
    missed = False
    for name in (n for each in asked for n in BENCHMARKS if each in (n, n.partition("-")[0])):
        benchmark = import_module(f"benchmarks.{BENCHMARKS[name]}")
        print(f"\n{name}: {benchmark.__doc__}", flush=True)
        for result in measure(benchmark):
            print(f"  {result}", flush=True)
            missed |= result.is_missed
    sys.exit(1 if missed else 0)


main()
