"""Times ``/items/search`` in this process, for a subject with few items and one with many."""

import json
import os
import sys
import time
from functools import partial
from typing import Any

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "mnemogate.settings"
django.setup()

from django.test import Client  # noqa: E402

from audit.ids import new_id  # noqa: E402
from benchmarks.harness import take_turns  # noqa: E402
from memory import embedder  # noqa: E402
from memory.jobs.runner import drain  # noqa: E402
from memory.workspaces.actions import agents, keys, workspaces  # noqa: E402

TOPICS = ("tea", "bicycles", "opera", "gardens", "chess", "sailing", "pottery")
AFTER_A_PUT = "just after a put"
CASES: dict[str, dict[str, Any]] = {
    "all": {},
    "a prefix": {"namespace": ["notes", "3"]},
    "a filter": {"filter": {"topic": "opera", "n": {"$gte": 100}}},
    "a filter that nothing passes": {"filter": {"topic": "golf"}},
    "a query": {"query": "opera"},
    "a query and a prefix": {"query": "opera", "namespace": ["notes", "3"]},
    "a query, a prefix and a filter": {
        "query": "likes opera",
        "namespace": ["notes", "3"],
        "filter": {"topic": "chess"},
    },
    AFTER_A_PUT: {},
}


class Store:
    def __init__(self) -> None:
        admin = workspaces.create_workspace(None, new_id("wsp"))
        key = keys.issue_key(admin, agents.create_agent(admin, "support").id)
        self.api = Client(headers={"Authorization": f"Bearer {key}", "Host": "localhost"})

    def put(self, subject: str, numbers: range) -> None:
        items = [
            {
                "namespace": ["notes", str(n % 5)],
                "key": f"k{n}",
                "value": {"n": n, "topic": TOPICS[n % 7], "text": f"Likes {TOPICS[n % 7]}"},
            }
            for n in numbers
        ]
        self.post("items", {"subject": subject, "items": items})

    def time(self, subject: str, case: str) -> float:
        if case == AFTER_A_PUT:
            self.put(subject, range(n := time.time_ns(), n + 1))
        began = time.process_time()
        self.post("items/search", {"subject": subject, "limit": 10} | CASES[case])
        return time.process_time() - began

    def post(self, path: str, body: object) -> None:
        reply = self.api.post(f"/api/v1/{path}", body, "application/json")
        if reply.status_code != 200:
            raise RuntimeError(f"{path} answered {reply.status_code}: {reply.content!r}")


def main(*sizes: int) -> dict[str, list[list[float]]]:
    store = Store()
    embedder.current(wait=True)
    for size in sizes:
        for at in range(0, size, 500):
            store.put(f"has-{size}", range(at, min(size, at + 500)))
    drain()
    times = {}
    for case in CASES:
        turns = {size: partial(store.time, f"has-{size}", case) for size in sizes}
        times[case] = list(take_turns(turns, rounds=30, warm_up=3).values())
    return times


if __name__ == "__main__":
    print(json.dumps(main(*map(int, sys.argv[1:]))))
