"""``python -m benchmarks [name ...]``. It exits with 1 if a target is missed."""

import os
import platform
import sys
from argparse import ArgumentParser
from collections.abc import Iterator

from benchmarks import checking, queue_pages, reading, sealing, subject_requests, verifiers
from benchmarks.harness import Comparison, running_server
from benchmarks.recall import locomo, quality, scale, speed
from benchmarks.recall.figures import Figure
from tests.installation import ON_SERVICES

#: Each has a docstring, and ``measure(server)``, which yields comparisons.
BENCHMARKS = {"checking": checking, "reading": reading, "sealing": sealing, "queue": queue_pages}
#: These start servers of their own, and have ``measure(conversations)``. "recall" runs all three.
RECALL = {"recall-quality": quality, "recall-speed": speed, "recall-scale": scale}
BENCHMARKS |= RECALL | {"verifiers": verifiers, "subject-requests": subject_requests}


def measure(name: str) -> Iterator[Comparison | Figure]:
    if name == "verifiers":  # needs no server
        yield from verifiers.measure()
    elif name not in RECALL:
        with running_server() as server:
            yield from BENCHMARKS[name].measure(server)
    elif conversations := locomo.load():
        yield from RECALL[name].measure(conversations)
    else:
        print("  Skipped: MNEMOGATE_CORPUS does not name a folder with locomo/ in it.")


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="name", help=", ".join([*BENCHMARKS, "recall"]))
    asked = parser.parse_args().names or list(BENCHMARKS)
    names = [name for each in asked for name in (RECALL if each == "recall" else [each])]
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
        for result in measure(name):
            print(f"  {result}", flush=True)
            missed |= result.is_missed
    sys.exit(missed)


main()
