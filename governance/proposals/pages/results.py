"""Replay, outside CI and the judge in full, as the review page shows them to people."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from governance.evaluation.replaying import Part
from governance.proposals import outside
from governance.proposals.models import Attempt, Check, Posting, Trial
from governance.verifiers.judge import Judge
from governance.verifiers.paired import Comparison, Pair, Score
from governance.verifiers.replay import Replay

_TITLES = {Part.CASES: "Golden cases", Part.HELD_OUT: "Held out", Part.EPISODES: "Past episodes"}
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
    trial: Trial
    current: Attempt
    candidate: Attempt

    @property
    def pair(self) -> Pair:
        sides = (self.current, self.candidate)
        return Pair(self.trial.id, *(Score(a.passed, a.milliseconds, a.violations) for a in sides))

    @property
    def sides(self) -> list[tuple[str, Attempt]]:
        return [("Current", self.current), ("Candidate", self.candidate)]

    @property
    def input(self) -> str:
        return self.trial.episode.text if self.trial.episode else self.trial.input

    @property
    def group(self) -> str:
        return _GROUPS.get((self.current.passed, self.candidate.passed), _GROUPS[_UNANSWERED])


@dataclass(frozen=True)
class PartResult:
    part: Part
    trials: Sequence[Compared]

    @property
    def title(self) -> str:
        return _TITLES[self.part]

    @cached_property
    def figures(self) -> dict[str, Any]:
        return Comparison([each.pair for each in self.trials]).figures()

    @property
    def points(self) -> dict[str, str]:
        change = self.figures["change"] or {}
        return {
            name: f"{100 * value:+.0f}".replace("-", "\u2212") for name, value in change.items()
        }

    @property
    def groups(self) -> list[tuple[str, list[Compared]]]:
        found = ((name, [t for t in self.trials if t.group == name]) for name in _GROUPS.values())
        return [(name, trials) for name, trials in found if trials]


@dataclass(frozen=True)
class Results:
    """Where no such check has run, this makes no query."""

    checks: Sequence[Check]

    @cached_property
    def replay(self) -> list[PartResult]:
        if (check := self._replayed) is None:
            return []
        trials = (
            check.trials.select_related("episode", "agent")
            .defer("episode__terms", "episode__vector", "episode__metadata")
            .prefetch_related("attempts")
        )
        compared = [Compared(trial, *trial.attempts.all()) for trial in trials]
        parts = (PartResult(p, [c for c in compared if c.trial.part == p]) for p in _TITLES)
        return [part for part in parts if part.trials]

    @property
    def subjects(self) -> list[str | None]:
        """Those whose episodes are shown."""
        check = self._replayed
        return list(check.trials.values_list("subject", flat=True)) if check else []

    @property
    def held_out(self) -> dict[str, Any]:
        return next((each.figures for each in self.replay if each.part is Part.HELD_OUT), {})

    @cached_property
    def postings(self) -> list[Posting]:
        posted = [each for each in self.checks if each.verifier.startswith(outside.PREFIX)]
        found = Posting.objects.filter(posted_as__in=posted).select_related("posted_as")
        return list(found.order_by("posted_as__verifier")) if posted else []

    @property
    def judge(self) -> Check | None:
        check = self._named(Judge.name)
        return check if check and check.figures.get("readings") else None

    @property
    def _replayed(self) -> Check | None:
        """One that a job skipped, for having no open case, may still have run held-out ones."""
        check = self._named(Replay.name)
        return check if check and check.context else None

    def _named(self, name: str) -> Check | None:
        return next((each for each in self.checks if each.verifier == name), None)
