"""One throw-away Mnemogate, run as real processes. The tests and the benchmarks share it.

It is on SQLite, unless TEST_DATABASE_URL and TEST_REDIS_URL are both set: then it has a database
and a queue of its own on those servers.
"""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

import httpx
import psycopg
import redis

from tests.support.environment import without_settings

T = TypeVar("T")

CHECKOUT = Path(__file__).resolve().parents[2]
DATABASE_URL = os.environ.get("TEST_DATABASE_URL", "")
REDIS_URL = os.environ.get("TEST_REDIS_URL", "")
ON_SERVICES = bool(DATABASE_URL and REDIS_URL)
PATIENCE_SECONDS = 90
#: Migrating takes ten seconds of CPU, which on a busy machine are minutes.
COMMAND_SECONDS = 300


def wait_for(
    probe: Callable[[], T | None], what: str, seconds: float = PATIENCE_SECONDS, every: float = 0
) -> T:
    """Without ``every`` it asks ever less often, since asking slows what is being waited for."""
    began = time.monotonic()
    while not (found := probe()):
        waited = time.monotonic() - began
        if waited > seconds:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(every or min(0.05 + waited / 20, 0.5))
    return found


class Process(subprocess.Popen[bytes]):
    """A long-running command, whose output goes to a file."""

    def __init__(
        self, command: list[str], log: Path, environment: dict[str, str], **options: Any
    ) -> None:
        self.log = log
        with log.open("wb") as output:
            super().__init__(
                command,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                **{"cwd": log.parent} | options,
            )

    @property
    def output(self) -> str:
        return self.log.read_text()

    def wait_until(self, probe: Callable[[], T | None], what: str) -> T:
        def while_running() -> T | None:
            assert self.poll() is None, f"It exited with {self.returncode}:\n{self.output}"
            return probe()

        return wait_for(while_running, what)

    def crash(self) -> None:
        self.kill()
        self.wait()

    def stop(self) -> None:
        self.terminate()
        try:
            self.wait(20)
        except subprocess.TimeoutExpired:
            self.crash()


class Installation:
    """Use it in a ``with``, which stops what it started and drops its database.

    Given a ``template``, which nothing may be using, it begins with a copy of that one's database.
    """

    server: Process
    #: The process that runs the jobs, which without Redis is the server.
    worker: Process

    def __init__(
        self, folder: Path, template: "Installation | None" = None, /, **environment: str
    ) -> None:
        self.folder = folder
        self.template = template
        self.data = folder / "data"
        self.name = f"mnemogate_test_{secrets.token_hex(6)}"
        self.command = [str(Path(sys.executable).with_name("mnemogate"))]
        self.url = ""
        self.processes: list[Process] = []
        self.cleanup = ExitStack()
        self.environment = without_settings() | {
            "MNEMOGATE_DATA": str(self.data),
            "MNEMOGATE_EMBEDDER": "none",
            "PYTHONPATH": str(CHECKOUT),
        }
        if ON_SERVICES:
            self.environment |= {
                "DATABASE_URL": _url_of(self.name),
                "REDIS_URL": REDIS_URL,
                "MNEMOGATE_QUEUE": self.name,
            }
        self.environment |= environment

    def __enter__(self) -> Self:
        self.copy_template()
        if ON_SERVICES:
            source = self.template.name if self.template else "DEFAULT"
            self.cleanup.enter_context(new_database(self.name, source))
            self.cleanup.callback(self.empty_broker)
        return self

    def __exit__(self, *_: object) -> None:
        self.cleanup.close()

    def copy_template(self) -> None:
        if self.template:
            # With the modes that the product gave them, and without the template's secrets.
            shutil.copytree(self.template.data, self.data, ignore=_all_but_the_database)

    def run(self, *arguments: object, **environment: str) -> subprocess.CompletedProcess[str]:
        """Run a command to its end."""
        return subprocess.run(
            [*self.command, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=COMMAND_SECONDS,
        )

    def json(self, *arguments: object) -> Any:
        """Run a command that must succeed, with ``--json``."""
        done = self.run(*arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def create_tables(self) -> None:
        """As any first command does. ``migrate`` would take five times as long."""
        self.json("workspace", "list")

    def start(self, *options: str) -> Self:
        """Start the server, and a worker if jobs go through Redis."""
        if ON_SERVICES:
            self.start_worker()
        self.start_server(*options)
        return self

    def start_server(self, *options: str, **environment: str) -> None:
        """A restart takes the same port, so that callers go on working."""
        port = urlsplit(self.url).port or 0
        server = self.spawn(["serve", "--port", str(port), *options], environment)
        address = re.compile(r"Mnemogate is at (\S+) ")
        self.url = server.wait_until(lambda: address.search(server.output), "the address")[1]
        server.wait_until(self.answers, "the server to answer")
        self.server = server
        if not ON_SERVICES:
            self.worker = server

    def start_worker(self, *options: str) -> None:
        self.worker = self.spawn(["worker", *options], {})

    def stop(self) -> None:
        """End every process that uses the database, and keep the data."""
        for process in self.processes:
            process.stop()
        self.close_console()

    def close_console(self) -> None:
        if console := self.__dict__.pop("_console", None):
            console.communicate()

    def answers(self) -> bool:
        with suppress(httpx.TransportError):
            return self.http.get(f"{self.url}/healthz").is_success
        return False

    def empty_broker(self) -> None:
        """As FLUSHALL would, but sparing the queues of other installations."""
        with redis.Redis.from_url(REDIS_URL) as broker:
            for key in broker.scan_iter(f"*{self.name}*"):
                broker.delete(key)

    def operate(self, function: str, *arguments: object) -> Any:
        """Call a function of tests/support/console.py, which spares each a start of Django."""
        assert self._console.stdin
        assert self._console.stdout
        print(json.dumps([function, *arguments]), file=self._console.stdin, flush=True)
        answer = json.loads(self._console.stdout.readline())
        assert "error" not in answer, answer["error"]
        return answer["result"]

    @cached_property
    def http(self) -> httpx.Client:
        client = httpx.Client(timeout=PATIENCE_SECONDS, trust_env=False)
        return self.cleanup.enter_context(client)

    @cached_property
    def _console(self) -> subprocess.Popen[str]:
        console = subprocess.Popen(
            [sys.executable, "-m", "tests.support.console"],
            cwd=CHECKOUT,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        return self.cleanup.enter_context(console)

    def spawn(self, arguments: list[str], environment: dict[str, str], **options: Any) -> Process:
        log = self.folder / f"{len(self.processes)}-{arguments[0]}.log"
        process = Process(
            [*self.command, *arguments], log, self.environment | environment, **options
        )
        self.processes.append(process)
        self.cleanup.callback(process.stop)
        return process


def _all_but_the_database(_folder: str, names: list[str]) -> list[str]:
    return [name for name in names if not name.startswith("mnemogate.sqlite3")]


@contextmanager
def new_database(name: str, template: str = "DEFAULT") -> Iterator[str]:
    """The address of a PostgreSQL database that is dropped afterwards."""
    _on_postgresql(f"CREATE DATABASE {name} TEMPLATE {template}")
    try:
        yield _url_of(name)
    finally:
        _on_postgresql(f"DROP DATABASE {name} WITH (FORCE)")


def _url_of(database: str) -> str:
    return urlsplit(DATABASE_URL)._replace(path=f"/{database}").geturl()


def _on_postgresql(statement: str) -> None:
    with psycopg.connect(DATABASE_URL, autocommit=True) as connection:
        connection.execute(statement)
