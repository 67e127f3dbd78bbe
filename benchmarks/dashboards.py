"""a dashboard over a million runs / the same over 10,000"""

import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

import httpx

from benchmarks.copying import copy_rows, renewed
from benchmarks.harness import Comparison, connect, take_turns
from tests.support.installation import Installation
from tests.support.team import Team

TARGET = 2
SIZES = FEW, MANY = 10_000, 1_000_000
DAYS = 100
RULES = "".join(f"- Keep shelf {number} in order.\n" for number in range(10))


def measure(server: Installation) -> Iterator[Comparison]:
    database = connect(server)
    pages = {runs: _workspace_of(server, database, runs) for runs in SIZES}
    cases = {(runs, name): load for runs in SIZES for name, load in pages[runs].items()}
    samples = take_turns(cases, rounds=20, warm_up=2)
    for name in pages[FEW]:
        yield Comparison(name, samples[MANY, name], samples[FEW, name], TARGET)


def _workspace_of(server: Installation, database: Any, runs: int) -> dict[str, Callable[[], float]]:
    """Runs are stored with SQL, as the API would take hours. The server's routine totals them."""
    team = Team(server)
    caller = team.agent()
    document, agent = team.document(caller, text=RULES), caller.id
    run = caller.post("/runs").raise_for_status().json()["id"]
    caller.post(f"/runs/{run}/outcomes", {"score": 1, "source": "test"}).raise_for_status()
    [(workspace,)] = database.execute(f"SELECT workspace_id FROM runs_run WHERE id = '{run}'")
    for day in range(DAYS):
        _store_a_day(database, run, document, day, runs // DAYS)
    while _totalled(database, agent) < runs:
        # These runs have no audit events, so only a recount finds them.
        database.execute(
            "UPDATE drift_watch SET looked_at = NULL, recounted_at = NULL "
            f"WHERE workspace_id = '{workspace}'"
        )
        database.commit()
        time.sleep(2)

    browser = httpx.Client(timeout=60)
    server.cleanup.callback(browser.close)
    home = str(team.person("reviewer").sign_in(browser).url)

    def load(path: str) -> float:
        return browser.get(home + path).raise_for_status().elapsed.total_seconds()

    paths = {
        "all agents": "agents",
        "one agent's overview": f"agents/{agent}",
        "one agent, 30 days": f"drift/agents/{agent}",
        "one agent, a year": f"drift/agents/{agent}?days=365",
        "oversight": "drift/oversight",
        "a document's drift": f"documents/{document['id']}/drift",
        "a document's credit": f"documents/{document['id']}/credit",
    }
    return {name: partial(load, path) for name, path in paths.items()}


def _store_a_day(database: Any, run: str, document: dict[str, Any], day: int, runs: int) -> None:
    at = f"'{datetime.now(UTC) - timedelta(days=DAYS - 1 - day):%Y-%m-%d %H:%M:%S}'"
    copies = range(10**7 + day * runs, 10**7 + (day + 1) * runs)
    entries = [each["id"] for each in document["entries"]]
    then = dict.fromkeys(["created_at", "active_at", "ended_at"], at) | renewed(["id"])
    copy_rows(database, "runs_run", f"id = '{run}'", copies, tokens="100 + n % 900", **then)
    copy_rows(database, "runs_servedversion", f"run_id = '{run}'", copies, **renewed(["run_id"]))
    for place, entry in enumerate(entries):
        copy_rows(
            database,
            "runs_outcome",
            f"run_id = '{run}' AND n % {len(entries)} = {place}",
            copies,
            score="n % 11 / 10.0",
            used=f"""'["{entry}"]'""",
            reported_at=at,
            **renewed(["id", "run_id"]),
        )
    database.commit()


def _totalled(database: Any, agent: str) -> int:
    [(runs,)] = database.execute(f"SELECT SUM(runs) FROM drift_day WHERE agent_id = '{agent}'")
    return int(runs or 0)
