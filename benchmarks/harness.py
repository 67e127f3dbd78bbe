"""What benchmarks share: a server, a fair way to take turns, and a line of results."""

import json
import os
import random
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, TypeVar
from urllib.parse import urlsplit

import psycopg

from tests.support.installation import Installation
from tests.support.team import LiveCaller

Name = TypeVar("Name")
Sample = TypeVar("Sample")


@dataclass(frozen=True)
class Comparison:
    """Two lists of seconds, and the most that the ratio of their medians may be."""

    what: str
    measured: list[float]
    reference: list[float]
    target: float | None = None

    @property
    def ratio(self) -> float:
        return median(self.measured) / median(self.reference)

    @property
    def is_missed(self) -> bool:
        return self.target is not None and self.ratio > self.target

    def __str__(self) -> str:
        verdict = "MISSED" if self.is_missed else "met"
        return (
            f"{self.what:<36}{median(self.measured) * 1000:8.2f} ms /"
            f"{median(self.reference) * 1000:7.2f} ms = {self.ratio:5.2f}   "
            + ("no target" if self.target is None else f"at most {self.target:g}: {verdict}")
        )


@contextmanager
def running_server() -> Iterator[Installation]:
    """The product with the embedder that a user would get, plus the routes of reference.py."""
    environment = {
        "DJANGO_SETTINGS_MODULE": "benchmarks.settings",
        "MNEMOGATE_EMBEDDER": os.environ.get("MNEMOGATE_EMBEDDER", ""),
    }
    with TemporaryDirectory() as folder, Installation(Path(folder), **environment) as server:
        # The `mnemogate` command insists on its own settings.
        server.command = [sys.executable, "-m", "django"]
        server.run("migrate").check_returncode()
        yield server.start()


def take_turns(
    cases: Mapping[Name, Callable[[], Sample]], *, rounds: int, warm_up: int
) -> dict[Name, list[Sample]]:
    """Run each case once a round, in shuffled order, so that noise falls on all alike."""
    samples: dict[Name, list[Sample]] = {name: [] for name in cases}
    shuffler = random.Random(0)
    for _ in range(warm_up + rounds):
        for name in shuffler.sample(list(cases), len(cases)):
            samples[name].append(cases[name]())
    return {name: taken[warm_up:] for name, taken in samples.items()}


def connect(server: Installation) -> Any:
    """A connection to the server's database, which is closed with the server."""
    url = server.environment.get("DATABASE_URL")
    database: Any = (
        psycopg.connect(url, autocommit=True)
        if url
        else sqlite3.connect(server.data / "mnemogate.sqlite3")
    )
    server.cleanup.callback(database.close)
    return database


def open_database(server: Installation) -> Callable[[str], list[Any]]:
    """A way to watch the server's progress. Polling its API would slow what is being timed."""
    database = connect(server)
    return lambda query: list(database.execute(query))


class Wire:
    """One kept-alive connection. A richer client's own time would pull every ratio towards 1."""

    def __init__(self, caller: LiveCaller) -> None:
        server = caller.team.server
        self.connection = HTTPConnection(urlsplit(server.url).netloc)
        self.headers = {"Authorization": f"Bearer {caller.key}", "Content-Type": "application/json"}
        server.cleanup.callback(self.connection.close)

    def call(self, path: str, body: object = None) -> bytes:
        """A POST if there is a body, else a GET."""
        content = None if body is None else json.dumps(body).encode()
        self.connection.request("POST" if content else "GET", path, content, self.headers)
        response = self.connection.getresponse()
        reply = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{path} answered {response.status}: {reply!r}")
        return reply

    def time(self, path: str, body: object = None) -> float:
        began = time.perf_counter()
        self.call(path, body)
        return time.perf_counter() - began
