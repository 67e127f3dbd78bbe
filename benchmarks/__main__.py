"""``python -m benchmarks [name ...]``. It exits with 1 if a target is missed."""

import os
import platform
import sys
from argparse import ArgumentParser

from benchmarks import checking, reading
from benchmarks.harness import running_server
from tests.installation import ON_SERVICES

#: Each has a docstring, and ``measure(server)``, which yields comparisons.
BENCHMARKS = {"checking": checking, "reading": reading}


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="name", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := set(names) - BENCHMARKS.keys():
        parser.error(f"no benchmark is named {min(unknown)}; choose from {', '.join(BENCHMARKS)}")

    print(
        f"{'PostgreSQL and Redis' if ON_SERVICES else 'SQLite'}, "
        f"Python {platform.python_version()}, {os.cpu_count()} cores ({platform.machine()}), "
        f"load {os.getloadavg()[0]:.1f}. Times are medians."
    )
    missed = False
    for name in names:
        print(f"\n{name}: {BENCHMARKS[name].__doc__}", flush=True)
        with running_server() as server:
            for comparison in BENCHMARKS[name].measure(server):
                print(f"  {comparison}", flush=True)
                missed |= comparison.is_missed
    sys.exit(missed)


main()
