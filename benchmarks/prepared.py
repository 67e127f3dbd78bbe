"""each prepared statement / the same through the ORM, in process"""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any
from unittest.mock import patch

import django

from benchmarks.harness import Comparison, take_turns

#: One that saves less than this is not worth its strangeness.
TARGET = 0.6


def measure() -> Iterator[Comparison]:
    with ProcessPoolExecutor(1) as process:
        yield from process.submit(_in_a_new_database).result()


def _in_a_new_database() -> list[Comparison]:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.test.utils import setup_databases, teardown_databases

    databases = setup_databases(verbosity=0, interactive=False, serialized_aliases=())
    try:
        return [*_reads(), *_inserts()]
    finally:
        teardown_databases(databases, verbosity=0)


def _reads() -> Iterator[Comparison]:
    """With the arguments that an agent's turn gives each."""
    from memory.workspaces.prepared import Prepared

    with patch.object(Prepared, "__call__", autospec=True, side_effect=Prepared.__call__) as spy:
        _take_a_turn()
    for statement, values in {call.args[0]: call.args[1:] for call in spy.call_args_list}.items():
        plain = partial(lambda build, given: list(build(*given)), statement.build, values)
        yield _compare(statement.build.__name__, partial(statement, *values), plain)


def _take_a_turn() -> None:
    from tests.support.world import World, ok

    world = World()
    world.document()
    theirs = {"subject": "ann", "kind": "episode", "source": "user"}
    for number in range(10):
        ok(world.agent.post("/records", theirs | {"text": f"Parcel {number} is late."}))
    run = ok(world.agent.post("/runs", {"subject": "ann", "query": "parcel"}))["id"]
    ok(world.agent.post("/records", theirs | {"text": "It has come.", "run": run}))
    ok(world.agent.post(f"/runs/{run}/outcomes", {"score": 1, "source": "test"}))


def _inserts() -> Iterator[Comparison]:
    from django.db import transaction

    from audit.models import Event
    from memory.workspaces.prepared import insert

    def store(how: Callable[[list[Event]], object], count: int) -> None:
        how([Event(name="benchmark.noted", data={"n": n}) for n in range(count)])

    for count in (1, 50):
        with transaction.atomic():
            cases = (partial(store, how, count) for how in (insert, Event.objects.bulk_create))
            yield _compare(f"insert {count}", *cases)


def _compare(name: str, *cases: Callable[[], Any]) -> Comparison:
    def timed(case: Callable[[], Any]) -> float:
        began = time.perf_counter()
        case()
        return time.perf_counter() - began

    samples = take_turns(dict(enumerate(partial(timed, c) for c in cases)), rounds=300, warm_up=20)
    return Comparison(name, samples[0], samples[1], TARGET)
