"""The two ways to run, each with the faults that it must survive."""

import os
import signal
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from random import Random
from typing import Any, Self

import httpx
import psycopg

from tests.faults.disks import SizeLimit, SmallDisk
from tests.faults.journal import Journal
from tests.faults.network import Proxy
from tests.faults.servers import PostgreSQL, Redis
from tests.support.embedders import Embeddings
from tests.support.installation import Installation, wait_for
from tests.support.loopback import free_port

#: Called, it waits until it can strike. The block that it gives then strikes and recovers.
Fault = Callable[[Random, Journal], AbstractContextManager[None]]

#: Even when it is well, the embedder refuses the records that start so: about one in 26.
REFUSED_TEXT = "The parcel zqa"


class Service:
    """A web process or a worker, which is started again whenever it ends, as by systemd."""

    def __init__(self, site: "Site", *, is_web: bool) -> None:
        self.site = site
        port = free_port()
        self.url = f"http://127.0.0.1:{port}" if is_web else ""
        self.arguments = ["serve", "--port", str(port)] if is_web else ["worker"]
        self._start()

    def is_up(self) -> bool:
        if self.process.poll() is not None:
            is_excused = self.site.may_fail_to_start and not self.was_up
            (self.site.failed_starts if is_excused else self.site.crashes).append(self.process.log)
            self._start()
        self.was_up = self.was_up or self._has_started()
        return self.was_up

    def kill(self) -> None:
        """Its group too, since a web process serves from a child."""
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self._start()

    def _start(self) -> None:
        self.process = self.site.spawn(self.arguments, {}, start_new_session=True)
        self.was_up = False

    def _has_started(self) -> bool:
        if not self.url:
            return "Taking jobs" in self.process.output
        with suppress(httpx.TransportError):
            return self.site.http.get(f"{self.url}/healthz", timeout=0.5).is_success
        return False


class Site(Installation):
    #: Each fault by its name, with its share of all.
    faults: dict[str, tuple[Fault, int]]
    may_fail_to_start = False

    def __init__(self, folder: Path, template: Installation | None = None, /) -> None:
        super().__init__(folder, template, MNEMOGATE_PURGE_HOURS="0")
        # The servers that other tests share must never be touched.
        for name in ("DATABASE_URL", "REDIS_URL"):
            self.environment.pop(name, None)
        self.webs: list[Service] = []
        self.workers: list[Service] = []
        #: The logs of processes that ended by themselves, and of those that could not start.
        self.crashes: list[Path] = []
        self.failed_starts: list[Path] = []

    def __enter__(self) -> Self:
        try:
            self.embedder = self.cleanup.enter_context(Embeddings())
            self.embedder.refusal = _as_usual
            self.environment["MNEMOGATE_EMBEDDER"] = self.embedder.spec
            # So that a short hang is one that it notices.
            self.environment["MNEMOGATE_EMBEDDER_SECONDS"] = "1"
            self._set_up()
            self.faults["embedder hanging"] = self._embedder_hanging, 1
            self.faults["embedder refusing"] = self._embedder_refusing, 1
            self.url = self.webs[0].url
            wait_for(self.is_up, "every process to start", seconds=300)
        except BaseException:
            self.cleanup.close()
            raise
        return self

    def is_up(self) -> bool:
        ups = [each.is_up() for each in (*self.webs, *self.workers)]  # asking restarts
        return all(ups)

    def connect(self) -> AbstractContextManager[Any]:
        """A read-only connection, which sees one moment."""
        raise NotImplementedError

    def tables(self, database: Any) -> list[str]:
        raise NotImplementedError

    def claimed_jobs(self) -> set[tuple[str, int]]:
        with suppress(psycopg.Error, sqlite3.Error), self.connect() as database:
            starts = "attempts + outages + unfinished"
            return set(database.execute(f"SELECT id, {starts} FROM jobs_job WHERE unfinished > 0"))
        return set()

    def _set_up(self) -> None:
        raise NotImplementedError

    def _killing(self, services: list[Service]) -> Fault:
        @contextmanager
        def kill(random: Random, journal: Journal) -> Iterator[None]:
            up = wait_for(lambda: [each for each in services if each.is_up()], "a start", 300)
            yield
            random.choice(up).kill()

        return kill

    @contextmanager
    def _embedder_hanging(self, random: Random, journal: Journal) -> Iterator[None]:
        yield
        self.embedder.is_awake.clear()
        self._go_on_without_the_embedder(journal, random.uniform(1.1, 2))
        self.embedder.is_awake.set()

    @contextmanager
    def _embedder_refusing(self, random: Random, journal: Journal) -> Iterator[None]:
        status = random.choice([400, 401, 429, 500, 503])
        yield
        self.embedder.refusal = lambda texts: status
        self._go_on_without_the_embedder(journal, random.uniform(0, 0.5))
        self.embedder.refusal = _as_usual

    def _go_on_without_the_embedder(self, journal: Journal, seconds: float) -> None:
        """It stays out of order until it has been called, and writes have got through since."""
        self.embedder.calls.clear()
        wait_for(lambda: self.is_up() and self.embedder.calls, "a call to the embedder", 300)
        goal = journal.writes + 3
        time.sleep(seconds)
        wait_for(lambda: self.is_up() and journal.writes >= goal, "writes with no embedder", 300)


class Production(Site):
    def connect(self) -> AbstractContextManager[Any]:
        database = psycopg.connect(self.postgresql.url)
        database.isolation_level, database.read_only = psycopg.IsolationLevel.REPEATABLE_READ, True
        return database

    def tables(self, database: Any) -> list[str]:
        query = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
        return [name for (name,) in database.execute(query)]

    def _set_up(self) -> None:
        self.postgresql = PostgreSQL(self.folder, self.cleanup)
        broker = Redis(self.folder, self.cleanup)
        to_database, to_broker = (Proxy(e.url, self.cleanup) for e in (self.postgresql, broker))
        self.environment |= {"DATABASE_URL": to_database.url, "REDIS_URL": to_broker.url}
        # The default would make each lost connection a minute's wait.
        self.environment["MNEMOGATE_DATABASE_SECONDS"] = "3"
        self.create_tables()
        self.webs += [Service(self, is_web=True) for _ in range(2)]
        self.workers += [Service(self, is_web=False) for _ in range(2)]
        self.faults = {
            "web process killed": (self._killing(self.webs), 2),
            "worker killed": (self._killing(self.workers), 2),
            "Redis emptied": (_at_once(broker.empty), 2),
            "PostgreSQL restarted": (_at_once(lambda: self.postgresql.restart(immediate=False)), 1),
            "PostgreSQL crashed": (_at_once(lambda: self.postgresql.restart(immediate=True)), 1),
            "network to PostgreSQL stalled": (_stalling(to_database), 1),
            "network to Redis stalled": (_stalling(to_broker), 1),
        }


class Embedded(Site):
    #: On a full disk.
    may_fail_to_start = True

    @contextmanager
    def connect(self) -> Iterator[Any]:
        # Never left open, which would spare the server its recovery of the write-ahead log.
        address = f"{(self.data / 'mnemogate.sqlite3').as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as database:
            database.execute("BEGIN")
            yield database

    def tables(self, database: Any) -> list[str]:
        query = "SELECT name FROM sqlite_master WHERE type = 'table'"
        return [name for (name,) in database.execute(query)]

    def _set_up(self) -> None:
        (disk := self.folder / "disk").mkdir()
        self.disk = SmallDisk.mounted_on(disk, self.cleanup) or SizeLimit()
        self.data = disk / "data"
        self.environment["MNEMOGATE_DATA"] = str(self.data)
        self.copy_template()
        self.webs.append(Service(self, is_web=True))
        self.faults = {
            "killed": (self._killing(self.webs), 2),
            "disk full": (self._disk_full, 2),
            "killed on a full disk": (self._killed_on_a_full_disk, 1),
        }

    @contextmanager
    def _disk_full(self, random: Random, journal: Journal) -> Iterator[None]:
        wait_for(self.is_up, "a start", 300)
        yield
        self._fill_until_felt(journal)
        time.sleep(random.uniform(0, 0.3))
        self.disk.free(self.webs[0].process)

    @contextmanager
    def _killed_on_a_full_disk(self, random: Random, journal: Journal) -> Iterator[None]:
        """The disk stays full until the next start has succeeded or failed."""
        wait_for(self.is_up, "a start", 300)
        yield
        self._fill_until_felt(journal)
        (web,) = self.webs
        web.kill()
        started = web.process

        def has_tried() -> bool:
            return web.is_up() or web.process is not started or "Traceback" in started.output

        wait_for(has_tried, "a start", 300)
        self.disk.free(web.process)

    def _fill_until_felt(self, journal: Journal) -> None:
        """SQLite reuses its log, so writes go on for a while after the last block is taken."""
        errors = journal.server_errors

        def is_felt() -> bool:
            self.disk.fill(self.webs[0].process)
            return journal.server_errors > errors

        wait_for(is_felt, "a write to fail on the full disk", 300, every=0.05)


def _as_usual(texts: list[str]) -> int | None:
    if len(texts) > 32:
        return 413
    return 422 if any(each.startswith(REFUSED_TEXT) for each in texts) else None


def _stalling(proxy: Proxy) -> Fault:
    @contextmanager
    def fault(random: Random, journal: Journal) -> Iterator[None]:
        yield
        proxy.stall()
        time.sleep(random.uniform(0.2, 1.5))
        proxy.resume(losing=random.random() < 0.5)

    return fault


def _at_once(strike: Callable[[], None]) -> Fault:
    @contextmanager
    def fault(random: Random, journal: Journal) -> Iterator[None]:
        yield
        strike()

    return fault
