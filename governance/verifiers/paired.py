"""Comparing two versions on the same cases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil, sqrt
from typing import Any, NamedTuple

#: With fewer pairs than this, no interval is given.
FEWEST_PAIRS = 10
TOO_FEW = "too few to tell"
_Z_95 = 1.959964


class Score(NamedTuple):
    """How one version did on one case. ``passed`` is None if the runner gave no answer."""

    passed: bool | None
    milliseconds: int = 0
    violations: int = 0


class Pair(NamedTuple):
    id: str
    current: Score
    candidate: Score


def interval(fixed: int, failing: int, pairs: int) -> tuple[float, float]:
    """95% for the change in the rate of success, by Bonett and Price's adjusted Wald method."""
    up, down = (fixed + 1) / (pairs + 2), (failing + 1) / (pairs + 2)
    reach = _Z_95 * sqrt((up + down - (up - down) ** 2) / (pairs + 2))
    return max(up - down - reach, -1), min(up - down + reach, 1)


@dataclass(frozen=True)
class Comparison:
    pairs: Sequence[Pair]

    @property
    def answered(self) -> list[Pair]:
        return [p for p in self.pairs if None not in (p.current.passed, p.candidate.passed)]

    @property
    def unanswered(self) -> int:
        return len(self.pairs) - len(self.answered)

    @property
    def newly_failing(self) -> list[str]:
        return [p.id for p in self.answered if p.current.passed and not p.candidate.passed]

    @property
    def newly_fixed(self) -> list[str]:
        return [p.id for p in self.answered if p.candidate.passed and not p.current.passed]

    @property
    def more_violating(self) -> list[str]:
        return [p.id for p in self.answered if p.candidate.violations > p.current.violations]

    def figures(self) -> dict[str, Any]:
        answered, fixed, failing = self.answered, len(self.newly_fixed), len(self.newly_failing)
        change, verdict = None, TOO_FEW
        if len(answered) >= FEWEST_PAIRS:
            low, high = interval(fixed, failing, len(answered))
            estimates = {"estimate": (fixed - failing) / len(answered), "low": low, "high": high}
            change = {name: round(value, 4) for name, value in estimates.items()}
            verdict = "better" if low > 0 else "worse" if high < 0 else "no clear change"
        return {
            "pairs": len(answered),
            "unanswered": self.unanswered,
            "newly_failing": failing,
            "newly_fixed": fixed,
            "current": _totals([pair.current for pair in answered]),
            "candidate": _totals([pair.candidate for pair in answered]),
            "change": change,
            "verdict": verdict,
        }


def _totals(scores: Sequence[Score]) -> dict[str, int | None]:
    return {
        "passed": sum(bool(score.passed) for score in scores),
        "violations": sum(score.violations for score in scores),
        "median_ms": _percentile((score.milliseconds for score in scores), 0.5),
        "p95_ms": _percentile((score.milliseconds for score in scores), 0.95),
    }


def _percentile(values: Iterable[int], share: float) -> int | None:
    ordered = sorted(values)
    return ordered[ceil(share * len(ordered)) - 1] if ordered else None
