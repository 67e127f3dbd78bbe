"""A revision's checks as people see them: by strength of evidence, and replay and CI in full."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from governance.evaluation.replay import Part
from governance.proposals.checks import ci
from governance.proposals.models import Attempt, Check, CheckStatus, Posting, ReplayResult
from governance.proposals.selectors.examined import rung_of
from governance.verifiers.base import Rung
from governance.verifiers.paired import Comparison, Pair, Score
from governance.verifiers.replay import Replay

_RUNGS = {
    Rung.PROOF: "Proof",
    Rung.TESTS: "Tests",
    Rung.STATIC: "Patterns",
    Rung.OPINION: "A model's opinion",
}


@dataclass(frozen=True)
class RungResult:
    title: str
    #: The worst first.
    checks: Sequence[Check]

    @property
    def notable(self) -> list[Check]:
        return [check for check in self.checks if check not in self.folded]

    @property
    def folded(self) -> list[Check]:
        """Those that passed, where there are enough to get in the way."""
        passed = [check for check in self.checks if check.status == CheckStatus.PASSED]
        return passed if len(passed) > 2 else []


def ladder_of(checks: Sequence[Check]) -> list[RungResult]:
    """Only what ran, or is to run."""
    ran = [check for check in checks if check.status != CheckStatus.SKIPPED]
    rungs = (
        RungResult(title, [check for check in ran if rung_of(check) is rung])
        for rung, title in _RUNGS.items()
    )
    return [rung for rung in rungs if rung.checks]


_TITLES = {
    Part.CASES: "Test cases",
    Part.HELD_OUT: "Held out (kept from the agent)",
    Part.EPISODES: "Past episodes",
}
_UNANSWERED = (None, None)
#: By whether the current version and the candidate passed, in the order in which they are shown.
_GROUPS: dict[tuple[bool | None, bool | None], str] = {
    (True, False): "Newly failing",
    _UNANSWERED: "Unanswered",
    (False, True): "Newly fixed",
    (False, False): "Failing on both",
    (True, True): "Passing on both",
}


@dataclass(frozen=True)
class Compared:
    result: ReplayResult
    current: Attempt
    candidate: Attempt

    @property
    def pair(self) -> Pair:
        sides = (self.current, self.candidate)
        return Pair(self.result.id, *(Score(a.passed, a.milliseconds, a.violations) for a in sides))

    @property
    def sides(self) -> list[tuple[str, Attempt]]:
        return [("Current version", self.current), ("With the change", self.candidate)]

    @property
    def input(self) -> str:
        return self.result.episode.text if self.result.episode else self.result.input

    @property
    def group(self) -> str:
        return _GROUPS.get((self.current.passed, self.candidate.passed), _GROUPS[_UNANSWERED])


@dataclass(frozen=True)
class PartResult:
    part: Part
    results: Sequence[Compared]

    @property
    def title(self) -> str:
        return _TITLES[self.part]

    @cached_property
    def figures(self) -> dict[str, Any]:
        return Comparison([each.pair for each in self.results]).figures()

    @property
    def points(self) -> dict[str, str]:
        change = self.figures["change"] or {}
        return {
            name: f"{100 * value:+.0f}".replace("-", "\u2212") for name, value in change.items()
        }

    @property
    def groups(self) -> list[tuple[str, list[Compared]]]:
        found = ((name, [t for t in self.results if t.group == name]) for name in _GROUPS.values())
        return [(name, results) for name, results in found if results]


@dataclass(frozen=True)
class Results:
    """Where no such check has run, this makes no query."""

    checks: Sequence[Check]

    @cached_property
    def replay(self) -> list[PartResult]:
        if (check := self._replayed) is None:
            return []
        results = (
            check.replay_results.select_related("episode", "agent")
            .defer("episode__terms", "episode__vector", "episode__metadata")
            .prefetch_related("attempts")
        )
        compared = [Compared(result, *result.attempts.all()) for result in results]
        parts = (PartResult(p, [c for c in compared if c.result.part == p]) for p in _TITLES)
        return [part for part in parts if part.results]

    @property
    def subjects(self) -> list[str | None]:
        """Those whose episodes are shown."""
        check = self._replayed
        return list(check.replay_results.values_list("subject", flat=True)) if check else []

    @property
    def held_out(self) -> dict[str, Any]:
        return next((each.figures for each in self.replay if each.part is Part.HELD_OUT), {})

    @cached_property
    def postings(self) -> list[Posting]:
        posted = [each for each in self.checks if each.verifier.startswith(ci.PREFIX)]
        found = Posting.objects.filter(posted_as__in=posted).select_related("posted_as")
        return list(found.order_by("posted_as__verifier")) if posted else []

    @property
    def _replayed(self) -> Check | None:
        """One that a job skipped, for having no open case, may still have run held-out ones."""
        check = self._named(Replay.name)
        return check if check and check.context else None

    def _named(self, name: str) -> Check | None:
        return next((each for each in self.checks if each.verifier == name), None)
