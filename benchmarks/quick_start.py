"""`make run` in a fresh clone, until its first page: this commit / the release"""

import os
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from benchmarks.figures import Figure
from tests.support.environment import without_settings
from tests.support.installation import CHECKOUT, Process, wait_for
from tests.support.loopback import free_port

TARGET = 0.5
RELEASE = "d63cafd"
PATIENCE_SECONDS = 300


def measure() -> Iterator[Figure]:
    """Both use one package cache of their own, which the first round fills."""
    with TemporaryDirectory() as caches:
        for state in ("empty", "full"):
            release, head = (_first_page(commit, Path(caches)) for commit in (RELEASE, "HEAD"))
            shown = f"{head:.0f} s / {release:.0f} s = {head / release:.2f}"
            yield Figure(f"with the package cache {state}", head / release, shown, at_most=TARGET)


def _first_page(commit: str, caches: Path) -> float:
    with TemporaryDirectory() as name:
        folder, port = Path(name), free_port()
        clone = folder / "clone"
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", CHECKOUT, clone], check=True)
        subprocess.run(["git", "-C", clone, "checkout", "--quiet", commit], check=True)
        environment = without_settings() | {
            "MNEMOGATE_DATA": str(folder / "data"),
            "PIP_CACHE_DIR": str(caches / "pip"),
            "UV_CACHE_DIR": str(caches / "uv"),
        }
        for inherited in ("PYTHONPATH", "MAKEFLAGS", "PYTHON"):
            environment.pop(inherited, None)

        def is_serving() -> bool:
            assert make.poll() is None, f"make exited with {make.returncode}:\n{make.output}"
            with suppress(httpx.TransportError):
                return http.get(f"http://127.0.0.1:{port}/sign-in").is_success
            return False

        command = ["make", "run", f"ARGS=--port {port}"]
        with httpx.Client(trust_env=False) as http:
            began = time.perf_counter()
            make = Process(command, folder / "log", environment, cwd=clone, start_new_session=True)
            try:
                wait_for(is_serving, "the first page", PATIENCE_SECONDS, every=0.2)
                return time.perf_counter() - began
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(make.pid, signal.SIGTERM)
                make.wait()
