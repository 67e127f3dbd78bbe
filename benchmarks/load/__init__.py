"""64 clients on a million records and runs / on a tenth of that"""

import os
from collections.abc import Iterator

from benchmarks.figures import Figure
from benchmarks.harness import Comparison, running_server
from benchmarks.load import measures
from benchmarks.load.site import Site
from benchmarks.load.traffic import Traffic
from tests.support.installation import ON_SERVICES

#: MNEMOGATE_LOAD=trial is for working on the benchmark: a hundredth of the data, and short times.
IS_TRIAL = os.environ.get("MNEMOGATE_LOAD") == "trial"
AGENTS, SUBJECTS_EACH = (5, 20) if IS_TRIAL else (20, 500)
ROUNDS, SOAK_SECONDS = (2, 20) if IS_TRIAL else (12, 600)


def measure() -> Iterator[Comparison | Figure]:
    if not ON_SERVICES:
        print("  Skipped: it needs PostgreSQL and Redis (see .ci/services).")
        return
    with running_server() as server:
        large = Traffic(Site(server, AGENTS, SUBJECTS_EACH))
        yield from measures.stored(large.site)
        with running_server() as other:
            small = Traffic(Site(other, AGENTS, SUBJECTS_EACH // 10))
            yield from measures.crowded(large, small, ROUNDS)
            yield from measures.routines(large.site, small.site)
        yield from measures.alone(large, 10 * ROUNDS)
        yield from measures.soaked(large, SOAK_SECONDS)
        yield from measures.idle(large.site, SOAK_SECONDS / 30)
        yield from measures.row_sizes(large.site)
