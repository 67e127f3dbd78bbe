"""The export against the OpenTelemetry Collector's receiver, which otel-tui embeds."""

import os
import subprocess
import threading
from contextlib import suppress

import httpx
import pytest

from governance.drift.metrics import otlp
from tests.drift.support import catch_up, run_scored
from tests.support.installation import wait_for
from tests.support.live import missing
from tests.support.loopback import free_port

pytestmark = pytest.mark.services


class Viewer:
    """It draws on a terminal, so it is given one, and all that it draws is kept."""

    def __init__(self, program):
        import pty
        import termios

        http, grpc = str(free_port()), str(free_port())
        self.url, self.drawn = f"http://127.0.0.1:{http}", b""
        self.terminal, its_end = pty.openpty()
        termios.tcsetwinsize(its_end, (60, 400))
        options = [
            "--host",
            "127.0.0.1",
            "--http",
            http,
            "--grpc",
            grpc,
            "--disable-internal-metrics",
        ]
        self.process = subprocess.Popen(
            ["setsid", "--ctty", program, *options],
            env={"TERM": "xterm", "PATH": os.environ["PATH"]},
            stdin=its_end,
            stdout=its_end,
            stderr=its_end,
        )
        os.close(its_end)
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with suppress(OSError):
            while chunk := os.read(self.terminal, 65536):
                self.drawn += chunk

    def listens(self):
        with suppress(httpx.TransportError):
            return httpx.get(self.url, trust_env=False)
        return None

    def shows(self, words):
        os.write(self.terminal, b"\t")  # to the next signal's tab
        return words.encode() in self.drawn


@pytest.fixture
def viewer(monkeypatch):
    started = Viewer(os.environ.get("TEST_OTEL_TUI") or missing("otel-tui (see .ci/services)"))
    try:
        wait_for(started.listens, "the receiver")
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", started.url)
        yield started
    finally:
        started.process.kill()
        started.process.wait()


def test_the_collector_takes_the_metrics_and_the_events(viewer, world, rules):
    catch_up(world)
    otlp.export()
    run_scored(world.agent, 0.25, source="judge")
    catch_up(world)
    otlp.export()
    for name in ("mnemogate.agent.score", "gen_ai.evaluation.score.value"):
        assert wait_for(lambda name=name: viewer.shows(name), name, seconds=30, every=0.3)
