"""The measurements, each of which yields lines of results."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from itertools import islice, product
from statistics import median

import numpy as np

from benchmarks.figures import Figure
from benchmarks.harness import Comparison, take_turns
from benchmarks.load import usage
from benchmarks.load.site import Site
from benchmarks.load.traffic import Call, Traffic, call_to_start, calls_of_a_task
from tests.support.installation import CHECKOUT

SLOWDOWN = 2
TURN_SECONDS = 10
#: With 64 clients this makes about 25 requests a second.
THINKING_SECONDS = 2.5
#: Memory is flat if its median over the soak's last fifth is within this of the second fifth's.
GROWTH = 1.05
#: More subjects than the search index keeps, so that it starts as full as it will ever be.
WARMED_SUBJECTS = 2_000
_BARE = "bare read"


def stored(site: Site) -> Iterator[Figure]:
    for table in ("workspaces_subject", "records_record", "runs_run", "proposals_proposal"):
        rows = site.count(table)
        yield Figure(f"{table.partition('_')[2]}s", rows, f"{rows:,}")


def crowded(large: Traffic, small: Traffic, rounds: int) -> Iterator[Comparison | Figure]:
    """Every client sends its next request as soon as it has an answer."""
    for traffic in (large, small):
        _warm(traffic)
    turns = {traffic: partial(traffic.turn, TURN_SECONDS) for traffic in (large, small)}
    take_turns(turns, rounds=rounds, warm_up=0)
    yield _errors("errors", [*large.errors, *small.errors], large.all_seconds + small.all_seconds)
    answered = len(large.all_seconds)
    yield Figure("requests a second", answered, f"{answered / large.busy_seconds:.0f}")
    samples = {route: (each, small.seconds[route]) for route, each in large.seconds.items()}
    for route, (many, few) in (samples | {"all": (large.all_seconds, small.all_seconds)}).items():
        if many and few:
            what = f"p95 of {len(many):,}: {route}"
            yield Comparison(what, [np.quantile(many, 0.95)], [np.quantile(few, 0.95)], SLOWDOWN)


def alone(traffic: Traffic, rounds: int) -> Iterator[Comparison]:
    """One client and nothing else, with the bare read after each task."""
    client = traffic.clients[0]
    traffic.seconds.clear()
    for _ in range(rounds):
        agent, subject = client.anyone()
        run = json.loads(client.send(call_to_start(agent, subject, client.random)))
        calls = calls_of_a_task(agent, subject, run["id"], client.random)
        for call in [*calls, Call(_BARE, agent.caller.key, "/bare")]:
            client.send(call)
    client.connection.close()
    bare = traffic.seconds.pop(_BARE)
    for route, seconds in traffic.seconds.items():
        yield Comparison(f"{route} / {_BARE}", seconds, bare)


def soaked(traffic: Traffic, seconds: int) -> Iterator[Figure]:
    site, samples = traffic.site, []
    traffic.seconds.clear()
    traffic.errors.clear()
    cpu = usage.CpuMeter(site)
    with ThreadPoolExecutor(1) as pool:
        soak = pool.submit(traffic.turn, seconds, THINKING_SECONDS)
        while wait([soak], timeout=2).not_done:
            samples.append(usage.megabytes(site))
            cpu.read()
        soak.result()
    answered = traffic.all_seconds
    yield _errors("soak: errors", traffic.errors, answered)
    p50, p95 = np.quantile(answered, [0.5, 0.95]) * 1000
    yield Figure("soak: median and p95", p95, f"{p50:.0f} and {p95:.0f} ms")
    for name in samples[0]:
        fifths = [median(part) for part in np.array_split([each[name] for each in samples], 5)]
        shown = " ".join(f"{each:.0f}" for each in fifths) + f" = {fifths[4] / fifths[1]:.3f}"
        yield Figure(f"soak: MB of {name}, by fifths", fifths[4] / fifths[1], shown, at_most=GROWTH)
    for name, used in cpu.read().items():
        shown = f"{used / len(answered) * 1000:.1f} ms a request, {used / seconds:.0%}"
        yield Figure(f"soak: CPU of {name}", used, shown)


def idle(site: Site, seconds: float) -> Iterator[Figure]:
    site.wait_until_quiet()
    time.sleep(seconds)  # for the sealer and the daily totals
    cpu = usage.CpuMeter(site)
    time.sleep(seconds)
    for name, used in cpu.read().items():
        yield Figure(f"idle: CPU of {name}", used, f"{used / seconds:.1%} of a core")


def routines(large: Site, small: Site) -> Iterator[Comparison]:
    many, few = _costs_inside(large), _costs_inside(small)
    for name, (seconds, queries) in many.items():
        yield Comparison(f"{name} ({queries} queries)", [seconds], [few[name][0]])


def row_sizes(site: Site) -> Iterator[Figure]:
    """With indexes, for each table that has grown."""
    tables = site.database.execute(
        "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables "
        "WHERE n_live_tup > 5000 ORDER BY 2 DESC"
    ).fetchall()
    for table, size in tables:
        rows = site.count(table)
        yield Figure(table, size, f"{rows:,} rows of {size / rows:,.0f} bytes")


def _warm(traffic: Traffic) -> None:
    site, client = traffic.site, traffic.clients[0]
    for number, agent in islice(product(range(site.subjects_each), site.agents), WARMED_SUBJECTS):
        search = {"query": "refund", "subject": agent.subject(number), "limit": 1}
        client.send(Call("search", agent.caller.key, "/api/v1/records/search", search))
    traffic.turn(TURN_SECONDS)
    traffic.seconds.clear()
    traffic.busy_seconds = 0


def _errors(what: str, errors: list[str], answered: list[float]) -> Figure:
    for error in sorted(set(errors))[:5]:
        print(f"    {error}")
    return Figure(what, len(errors), f"{len(errors)} in {len(errors) + len(answered):,}", at_most=0)


def _costs_inside(site: Site) -> dict[str, tuple[float, int]]:
    site.wait_until_quiet()
    command = [sys.executable, "-m", "benchmarks.load.inside"]
    return dict(
        json.loads(subprocess.check_output(command, env=site.server.environment, cwd=CHECKOUT))
    )
