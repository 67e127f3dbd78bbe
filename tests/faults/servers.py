"""A PostgreSQL and a Redis of the harness's own, which it may restart and empty."""

import os
import secrets
import shutil
import signal
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psycopg
import redis

from tests.support.installation import Process
from tests.support.loopback import free_port

#: The folder with postgres, initdb and redis-server in it. .ci/services names it.
PROGRAMS = os.environ.get("TEST_SERVICE_PROGRAMS", "")


class PostgreSQL:
    """Unlike that of .ci/services, it writes a commit to the disk before it answers."""

    def __init__(self, logs: Path, cleanup: ExitStack) -> None:
        self.log = logs / "postgresql.out"
        self.folder = Path(cleanup.enter_context(TemporaryDirectory(prefix="mnemogate-faults-")))
        self.port, password = free_port(), secrets.token_hex(16)
        self.url = f"postgres://mnemogate:{password}@127.0.0.1:{self.port}/postgres"
        self.owner: dict[str, Any] = {"cwd": self.folder}
        if os.geteuid() == 0:  # which PostgreSQL refuses
            shutil.chown(self.folder, "nobody")
            self.owner |= {"user": "nobody", "extra_groups": []}
        (self.folder / "password").write_text(password)
        options = "--username=mnemogate --pwfile=password --auth=scram-sha-256 --encoding=UTF8"
        subprocess.run(
            [f"{PROGRAMS}/initdb", "--pgdata=pg", "--no-locale", "--no-sync", *options.split()],
            check=True,
            stdout=subprocess.DEVNULL,
            **self.owner,
        )
        cleanup.callback(self._stop, signal.SIGQUIT)
        self._start()

    def restart(self, *, immediate: bool) -> None:
        """The signals are those of pg_ctl's modes. An immediate stop ends in crash recovery."""
        self._stop(signal.SIGQUIT if immediate else signal.SIGINT)
        self._start()

    def _start(self) -> None:
        command = [f"{PROGRAMS}/postgres", "-D", "pg", "-h", "127.0.0.1", "-p", str(self.port)]
        command += ["-k", "", "--fsync=on", "--synchronous_commit=on", "--max_connections=200"]
        self.process = Process(command, self.log, {}, **self.owner)
        self.process.wait_until(self._answers, "PostgreSQL to start")

    def _stop(self, how: signal.Signals) -> None:
        self.process.send_signal(how)
        self.process.wait()

    def _answers(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True
        return False


class Redis:
    def __init__(self, logs: Path, cleanup: ExitStack) -> None:
        port, password = free_port(), secrets.token_hex(16)
        self.url = f"redis://:{password}@127.0.0.1:{port}/0"
        settings = logs / "redis.conf"
        settings.write_text(f'bind 127.0.0.1\nport {port}\nrequirepass {password}\nsave ""\n')
        process = Process([f"{PROGRAMS}/redis-server", str(settings)], logs / "redis.out", {})
        cleanup.callback(process.stop)
        self.client = cleanup.enter_context(redis.Redis.from_url(self.url))
        process.wait_until(self._answers, "Redis to start")

    def empty(self) -> None:
        self.client.flushall()

    def _answers(self) -> bool:
        with suppress(redis.ConnectionError):
            return bool(self.client.ping())
        return False
