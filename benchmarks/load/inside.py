"""Run with a site's environment, this prints the CPU that each routine takes, as JSON."""

import json
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import django


def main() -> None:
    django.setup()
    from django.db import connection
    from django.test.utils import CaptureQueriesContext
    from django.utils import timezone

    from governance.compliance.integrity import verification
    from governance.drift import rollups
    from governance.drift.alarms.actions import review
    from memory import embedder
    from memory.jobs.registry import ROUTINES
    from memory.workspaces.actors import Actor
    from memory.workspaces.models import Workspace

    with connection.cursor() as cursor:
        cursor.execute("SET max_parallel_workers_per_gather = 0")
        cursor.execute("SELECT pg_backend_pid()")
        backend = Path(f"/proc/{cursor.fetchone()[0]}/schedstat")

    def cpu_seconds() -> float:
        return time.thread_time() + int(backend.read_text().split()[0]) / 1e9

    def cost(work: Callable[[], object], tries: int = 3) -> tuple[float, int]:
        """The cheapest try, since the first may find work."""
        costs = []
        for _ in range(tries):
            with CaptureQueriesContext(connection) as queries:
                began = cpu_seconds()
                work()
                costs.append((cpu_seconds() - began, len(queries)))
        return min(costs)

    embedder.current()
    workspace = Workspace.objects.get()
    today = [(agent.id, timezone.now().date()) for agent in workspace.agents.all()]
    costs = {name: cost(routine.run) for name, routine in sorted(ROUTINES.items())}
    costs |= {
        "count today": cost(lambda: list(rollups.count_days(workspace, today)), tries=1),
        "review the alarms": cost(partial(review, Actor.system(workspace))),
        "the daily recount": cost(partial(rollups.miscounted, workspace), tries=1),
        "verify the log": cost(partial(verification.verify, workspace.id), tries=1),
    }
    print(json.dumps(costs))


if __name__ == "__main__":
    main()
