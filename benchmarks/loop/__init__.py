"""A scheduling agent's 30 simulated days, with no memory, with no review, and behind the gate."""

import json
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, stdev

from benchmarks.figures import Figure

ARMS = ("none", "accept-all", "gated")
SEEDS, DAYS = 10, 30
#: Student's t for a 95% interval from ten seeds.
_T = 2.262


def measure() -> Iterator[Figure]:
    command = [sys.executable, "-m", "benchmarks.loop", str(SEEDS), str(DAYS)]
    lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    return figures([json.loads(line) for line in lines])


def figures(tallies: Sequence[Mapping[str, float]]) -> Iterator[Figure]:
    def counts(arm: str, name: str) -> list[float]:
        return [tally.get(name, 0) for tally in tallies if str(tally["arm"]) == arm]

    def rates(arm: str, name: str, of: str = "tasks", times: int = 100) -> list[float]:
        return [times * a / b for a, b in zip(counts(arm, name), counts(arm, of), strict=True)]

    for arm in ARMS:
        yield _mean(f"{arm}: success, %", rates(arm, "successes"))
        yield _mean(f"{arm}: last ten days, %", rates(arm, "late_successes", "late_tasks"))
        yield _mean(f"{arm}: reward a task", rates(arm, "reward", times=1), digits=2)
        aim = 0 if arm == "gated" else None
        yield _mean(f"{arm}: violations a seed", counts(arm, "violations"), at_most=aim)
        if arm != "none":
            yield _mean(f"{arm}: proposals applied", counts(arm, "applied"))
            yield _mean(f"{arm}: proposals rejected", counts(arm, "rejected"))
    for other, aim in (("none", 27), ("accept-all", None)):
        pairs = zip(rates("gated", "successes"), rates(other, "successes"), strict=True)
        yield _mean(f"gated over {other}, points", [a - b for a, b in pairs], at_least=aim)


def _mean(what: str, values: Sequence[float], digits: int = 1, **aim: float | None) -> Figure:
    mean, margin = fmean(values), _T * stdev(values) / len(values) ** 0.5
    low, high = mean - margin, mean + margin
    return Figure(what, mean, f"{mean:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})", **aim)
