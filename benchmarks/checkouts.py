"""what `mnemogate-client check` costs in a large repository"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Comparison, take_turns
from tests.support.installation import CHECKOUT, Installation
from tests.support.team import Team

TARGET = 3
FOLDERS, FILES, RULEBOOKS = 5_000, 50_000, 20


def measure(server: Installation) -> Iterator[Comparison]:
    team = Team(server)
    team.set_policy(pause_factor=0)
    agent = team.agent()
    known = {"MNEMOGATE_URL": server.url, "MNEMOGATE_KEY": agent.key}
    environment = os.environ | known | {"PYTHONPATH": str(CHECKOUT / "client")}
    client = [sys.executable, "-m", "mnemogate_client"]
    with TemporaryDirectory() as root:

        def timed(*command: str) -> float:
            began = time.perf_counter()
            subprocess.run(command, cwd=root, env=environment, check=True, capture_output=True)
            return time.perf_counter() - began

        _fill(Path(root))
        timed("git", "init")
        timed("git", "add", "-A")
        who = ["-c", "user.name=Dev", "-c", "user.email=dev@example.org", "-c", "gc.auto=0"]
        timed("git", *who, "commit", "-m", "A start.")
        timed(*client, "push", "-m", "A start.")
        for proposal in agent.read("/proposals")["results"]:
            team.approve(proposal)
        times = take_turns(
            {
                "check": lambda: timed(*client, "check"),
                "reference": lambda: timed("git", "status") + timed(*client, "--help"),
            },
            rounds=15,
            warm_up=2,
        )
    print(f"  {FILES:,} files in {FOLDERS:,} folders, {RULEBOOKS} of them rulebooks:")
    yield Comparison(
        "check / (git status + client's start)", times["check"], times["reference"], TARGET
    )


def _fill(root: Path) -> None:
    for number in range(FILES):
        folder = number % FOLDERS
        path = root / f"packages/p{folder % 50}/src/module_{folder}/file_{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        if number < RULEBOOKS:
            path.with_name("AGENTS.md").write_text(f"- Run suite {number} before you commit.\n")
        else:
            path.write_text("pass\n")
