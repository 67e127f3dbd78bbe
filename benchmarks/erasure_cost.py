"""what answering for one person costs, as the rest of the workspace grows and while others wait"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count
from typing import Any

from benchmarks.harness import Comparison, Wire, open_database
from tests.support.installation import CHECKOUT, Installation, wait_for
from tests.support.team import Team

SCAN_TARGET, SUBJECTS_TARGET, CHECKING_TARGET = 10, 3, 3
FEW, MANY = 2_000, 20_000
ERASURES, PROPOSALS = 6, 15

_RUNNING = "SELECT 1 FROM compliance_subjectrequest WHERE status = 'running'"
_numbers = count()


def measure(server: Installation) -> Iterator[Comparison]:
    team = Team(server)
    team.set_policy(pause_factor=0)
    team.document(agent := team.agent(), text="- Be kind.\n")
    # Its worker would take the jobs that are being timed.
    server.stop()
    times = _in_a_process(server, "checkpoints", team.slug)
    yield Comparison("erasure / one read of 100 MB", times["erasure"], times["read"], SCAN_TARGET)
    yield Comparison("  the purge that follows / the same", times["purge"], times["read"])

    server.start()
    yield _checking_beside_erasures(server, team, Wire(agent))

    server.stop()
    few, many = (_in_a_process(server, "subjects", str(each)) for each in (FEW, MANY))
    for kind, what in (("erasure", "erasure"), ("access", "export")):
        yield Comparison(
            f"{what}, {MANY:,} / {FEW:,} subjects", many[kind], few[kind], SUBJECTS_TARGET
        )


def _in_a_process(server: Installation, *arguments: str) -> Any:
    command = [sys.executable, "-m", "benchmarks.crowds", *arguments]
    return json.loads(subprocess.check_output(command, cwd=CHECKOUT, env=server.environment))


def _checking_beside_erasures(server: Installation, team: Team, wire: Wire) -> Comparison:
    query, officer = open_database(server), team.person("compliance")

    def check() -> float:
        change = {"op": "add", "text": f"- File ticket {next(_numbers)} on Monday.\n"}
        body = {"document": "rules", "base_version": 1, "rationale": "Why.", "changes": [change]}
        began = time.perf_counter()
        made = json.loads(wire.call("/api/v1/proposals", body))
        checking = "SELECT 1 FROM proposals_proposal WHERE status = 'checking'"
        wait_for(lambda: not query(checking), "the checks", every=0.002)
        seconds = time.perf_counter() - began
        wire.call(f"/api/v1/proposals/{made['id']}/withdraw", {})
        return seconds

    def check_beside_erasures() -> float:
        while len(query(_RUNNING)) < ERASURES:
            subject = f"leaver-{next(_numbers)}-x"
            record = {"kind": "episode", "text": "Tea.", "subject": subject}
            wire.call("/api/v1/records", record)
            made = officer.post("/subject-requests", {"type": "erasure", "subject": subject})
            officer.post(f"/subject-requests/{made.json()['id']}/execute").raise_for_status()
        return check()

    idle = [check() for _ in range(PROPOSALS + 3)][3:]
    busy = [check_beside_erasures() for _ in range(PROPOSALS)]
    wait_for(lambda: not query(_RUNNING), "the erasures", 600)
    return Comparison("checks, beside six erasures / idle", busy, idle, CHECKING_TARGET)
