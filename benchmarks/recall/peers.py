"""mem0 and LangGraph's store, each in a process of a virtual environment of their own."""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from platformdirs import user_cache_path

from benchmarks.recall.locomo import Question, Turn
from benchmarks.recall.store import Answer
from tests.support.installation import CHECKOUT

MEM0, LANGGRAPH = "mem0", "LangGraph"

_REQUIREMENTS = Path(__file__).with_suffix(".txt")
_SHARED_WITH_THE_PRODUCT = ("huggingface-hub==", "numpy==", "onnxruntime==", "tokenizers==")
_NO_TELEMETRY = {
    "MEM0_TELEMETRY": "False",
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
}
_SUITS = """import sqlite3, sys
assert sys.version_info >= (3, 11) and sqlite3.Connection.enable_load_extension"""


class Peer:
    """Its process does the timing, so the pipe costs it nothing."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process

    def write_singly(self, turns: Sequence[Turn]) -> float:
        return float(sum(self._call("write", turn[:4])[0] for turn in turns))

    def search(self, question: Question) -> Answer:
        return Answer(*self._call("search", (question.subject, question.text)))

    def _call(self, method: str, arguments: Sequence[str]) -> Any:
        assert self.process.stdin
        assert self.process.stdout
        print(json.dumps([method, *arguments]), file=self.process.stdin, flush=True)
        if not (answer := self.process.stdout.readline()):
            raise RuntimeError("A peer's process ended. Its own error is above.")
        return json.loads(answer)


@contextmanager
def running_peer(name: str) -> Iterator[Peer]:
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(
            [_environment(), "-m", "benchmarks.recall.peer_process", name],
            cwd=folder,
            env=os.environ | _NO_TELEMETRY | {"MEM0_DIR": folder, "PYTHONPATH": str(CHECKOUT)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process,
    ):
        yield Peer(process)


@cache
def _environment() -> Path:
    """Its Python. It is made once, in the user's cache folder."""
    constraints = (CHECKOUT / "constraints.txt").read_text().splitlines()
    pins = [line for line in constraints if line.startswith(_SHARED_WITH_THE_PRODUCT)]
    wanted = "\n".join([_REQUIREMENTS.read_text(), *pins])
    digest = hashlib.sha256(wanted.encode()).hexdigest()[:12]
    folder = user_cache_path("mnemogate") / f"benchmark-peers-{digest}"
    python, installed = folder / "bin" / "python", folder / "installed"
    if not installed.exists():
        print(f"  Installing the peers into {folder}.", flush=True)
        subprocess.run([_base_python(), "-m", "venv", "--without-pip", folder], check=True)
        (folder / "requirements.txt").write_text(wanted)
        pip = [sys.executable, "-m", "pip", "--python", str(python), "install", "-qq"]
        subprocess.run([*pip, "--requirement", folder / "requirements.txt"], check=True)
        installed.touch()
    return python


def _base_python() -> str:
    """LangGraph's store loads an SQLite extension, which not every build of Python allows."""
    on_path = (Path(folder, "python3") for folder in os.get_exec_path())
    for python in (sys.executable, *(str(each) for each in on_path if each.is_file())):
        if subprocess.run([python, "-c", _SUITS], capture_output=True).returncode == 0:
            return python
    sys.exit("The peers need a python3 on PATH, 3.11 or newer, whose sqlite3 loads extensions.")
