"""What clients do. Each is a thread with one plain connection, so that it takes little CPU."""

import json
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from random import Random
from threading import Lock
from typing import NamedTuple
from urllib.parse import urlsplit

from benchmarks.load import texts
from benchmarks.load.site import Agent, Site, outcome
from tests.support.team import Json

CLIENTS = 64
PROPOSING_SHARE = 0.02


class Call(NamedTuple):
    route: str
    key: str
    path: str
    body: Json | None = None


def calls_of_a_task(agent: Agent, subject: str, run: str, random: Random) -> list[Call]:
    """What an agent does once it has started a run."""
    key, search = agent.caller.key, {"query": texts.question(random), "subject": subject}
    record = {"kind": "episode", "source": "user", "text": texts.episode(random), "run": run}
    return [
        Call("search", key, "/api/v1/records/search", search),
        Call("write a record", key, "/api/v1/records", record),
        Call("read a document", key, "/api/v1/documents/rules"),
        Call(
            "report an outcome",
            key,
            f"/api/v1/runs/{run}/outcomes",
            outcome(agent, random.random()),
        ),
    ]


def call_to_start(agent: Agent, subject: str, random: Random) -> Call:
    body = {"query": texts.question(random), "subject": subject}
    return Call("start a run", agent.caller.key, "/api/v1/runs", body)


class Failed(Exception):
    pass


class Traffic:
    """A site's clients, and what they saw. They keep their places from one turn to the next."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []
        self.busy_seconds = 0.0
        #: One at a time for each agent, so that no decision meets a proposal that has gone stale.
        self.proposing = {agent.caller.id: Lock() for agent in site.agents}
        self.undecided: list[tuple[Agent, str]] = []
        self.clients = [Client(self, seed) for seed in range(CLIENTS)]

    @property
    def all_seconds(self) -> list[float]:
        return [each for route in list(self.seconds.values()) for each in route]

    def turn(self, seconds: float, thinking: float = 0) -> None:
        began = time.monotonic()
        until = began + seconds
        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(lambda client: client.work(until, thinking), self.clients))
        self.busy_seconds += time.monotonic() - began


class Client:
    def __init__(self, traffic: Traffic, seed: int) -> None:
        self.traffic, self.site, self.random = traffic, traffic.site, Random(seed)
        self.connection = HTTPConnection(urlsplit(self.site.server.url).netloc, timeout=120)
        self._reply = b""
        self._calls = self._tasks()

    def work(self, until: float, thinking: float) -> None:
        # The server hangs up on a connection that stays idle through the other site's turn.
        with closing(self.connection):
            while True:
                time.sleep(self.random.uniform(0, 2 * thinking))
                if time.monotonic() > until:
                    return
                try:
                    self._reply = self.send(next(self._calls))
                except Failed:
                    self._calls = self._tasks()

    def send(self, call: Call) -> bytes:
        content = None if call.body is None else json.dumps(call.body).encode()
        headers = {"Authorization": f"Bearer {call.key}", "Content-Type": "application/json"}
        began = time.perf_counter()
        try:
            self.connection.request("POST" if content else "GET", call.path, content, headers)
            response = self.connection.getresponse()
            reply = response.read()
            if response.status >= 300:
                raise HTTPException(response.status, reply[:300])
        except (OSError, HTTPException) as error:
            self.connection.close()
            self.traffic.errors.append(f"{call.route}: {error!r}")
            raise Failed from error
        self.traffic.seconds[call.route].append(time.perf_counter() - began)
        return reply

    def anyone(self) -> tuple[Agent, str]:
        """All subjects are equally likely, which is the hardest case for every cache."""
        agent = self.random.choice(self.site.agents)
        return agent, agent.subject(self.random.randrange(self.site.subjects_each))

    def _tasks(self) -> Iterator[Call]:
        while True:
            agent, subject = self.anyone()
            yield call_to_start(agent, subject, self.random)
            run = json.loads(self._reply)
            yield from calls_of_a_task(agent, subject, run["id"], self.random)
            if self.random.random() < PROPOSING_SHARE:
                yield from self._propose(agent, run["documents"][0]["version"])
            # More often than proposals come, since some are still being checked.
            if self.random.random() < 3 * PROPOSING_SHARE:
                with suppress(IndexError):
                    yield from self._review(*self.traffic.undecided.pop(0))

    def _propose(self, agent: Agent, version: int) -> Iterator[Call]:
        if self.traffic.proposing[agent.caller.id].acquire(blocking=False):
            change = {"op": "add", "text": texts.rule(self.random)}
            body = {"document": "rules", "base_version": version, "changes": [change]}
            yield Call(
                "propose", agent.caller.key, "/api/v1/proposals", body | {"rationale": "Asked."}
            )
            self.traffic.undecided.append((agent, json.loads(self._reply)["id"]))

    def _review(self, agent: Agent, proposal_id: str) -> Iterator[Call]:
        key, path = self.site.reviewer.key, f"/api/v1/proposals/{proposal_id}"
        yield Call("read a proposal", key, path)
        proposal = json.loads(self._reply)
        if proposal["status"] == "checking":
            self.traffic.undecided.append((agent, proposal_id))
            return
        is_clean = all(f["severity"] == "note" for c in proposal["checks"] for f in c["findings"])
        decision = {"decision": "approve" if is_clean else "reject"}
        yield Call(
            "decide", key, f"{path}/decisions", decision | {"revision": proposal["revision"]}
        )
        self.traffic.proposing[agent.caller.id].release()
