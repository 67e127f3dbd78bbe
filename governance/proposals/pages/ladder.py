"""A revision's checks by the strength of their evidence, with the rungs that gave none."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from governance.proposals.models import Check, CheckStatus
from governance.verifiers.base import Rung
from governance.verifiers.registry import all_verifiers

_TITLES = {
    Rung.PROOF: "Proof",
    Rung.TESTS: "Tests",
    Rung.STATIC: "Static checks",
    Rung.OPINION: "A model's opinion",
}


@dataclass(frozen=True)
class RungResult:
    title: str
    #: The worst first.
    checks: Sequence[Check]

    @property
    def has_run(self) -> bool:
        return any(check.status != CheckStatus.SKIPPED for check in self.checks)

    @property
    def why_not_run(self) -> str:
        return " ".join(dict.fromkeys(check.detail for check in self.checks))

    @property
    def notable(self) -> list[Check]:
        return [check for check in self.checks if check not in self.folded]

    @property
    def folded(self) -> list[Check]:
        """Those that passed or do not apply, where there are enough to get in the way."""
        quiet = [c for c in self.checks if c.status in (CheckStatus.PASSED, CheckStatus.SKIPPED)]
        return quiet if len(quiet) > 2 else []

    @property
    def folded_summary(self) -> str:
        counts = Counter(check.status for check in self.folded)
        return ", ".join(f"{count} {status}" for status, count in counts.items())


def rung_of(check: Check) -> Rung:
    """A check that no verifier of ours made was posted by outside tests."""
    verifier = all_verifiers().get(check.verifier)
    return verifier.rung if verifier else Rung.TESTS


def ladder_of(checks: Sequence[Check]) -> list[RungResult]:
    return [
        RungResult(title, [check for check in checks if rung_of(check) is rung])
        for rung, title in _TITLES.items()
    ]
