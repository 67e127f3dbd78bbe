"""What has really read a change, which is all that any assurance about it rests on."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

from governance.evaluation import selectors as evaluation
from governance.evaluation.models import Endpoint, Measurement
from governance.proposals.models import Check, CheckStatus, Proposal
from governance.verifiers.base import Rung
from governance.verifiers.judge import Judge
from governance.verifiers.registry import all_verifiers
from memory.workspaces.models import Workspace


class Examiner(StrEnum):
    PATTERNS = "patterns"
    JUDGE = "judge"
    TESTS = "tests"
    PROOF = "proof"


_OF_RUNG = {
    Rung.STATIC: Examiner.PATTERNS,
    Rung.OPINION: Examiner.JUDGE,
    Rung.TESTS: Examiner.TESTS,
    Rung.PROOF: Examiner.PROOF,
}
_ANSWERED = (CheckStatus.PASSED, CheckStatus.WARNED, CheckStatus.FAILED)


def rung_of(check: Check) -> Rung:
    """A check that no verifier of ours made was posted by outside tests."""
    verifier = all_verifiers().get(check.verifier)
    return verifier.rung if verifier else Rung.TESTS


def last_judged(judge: Endpoint) -> Check | None:
    asked = Check.objects.filter(revision__proposal__workspace=judge.workspace, verifier=Judge.name)
    asked = asked.filter(figures__asked=judge.fingerprint)
    return asked.filter(status__in=[*_ANSWERED, CheckStatus.ERRORED]).order_by("id").last()


@dataclass(frozen=True)
class Examiners:
    """Make one for a page or a reply: it asks at most once which judges are unfit."""

    workspace: Workspace

    def of(self, checks: Iterable[Check]) -> list[Examiner]:
        found = {_OF_RUNG[rung_of(check)] for check in checks if self._has_read(check)}
        return [each for each in Examiner if each in found]

    def of_each(self, proposals: Sequence[Proposal]) -> dict[str, list[Examiner]]:
        """By each proposal's id."""
        current, checks = {each.current_id: each.id for each in proposals}, defaultdict(list)
        for check in Check.objects.filter(revision__in=current).exclude(status=CheckStatus.SKIPPED):
            checks[current[check.revision_id]].append(check)
        return {each.id: self.of(checks[each.id]) for each in proposals}

    @cached_property
    def measurements(self) -> dict[str, Measurement]:
        return evaluation.measurements(self.workspace)

    def is_by_unfit_judge(self, figures: Mapping[str, Any]) -> bool:
        judge = figures.get("read_by")
        return bool(judge and judge in self.measurements and self.measurements[judge].is_unfit)

    def awaits_new_judge(self, check: Check) -> bool:
        """An unfit judge read it, and has since been replaced."""
        judge = self.is_by_unfit_judge(check.figures) and evaluation.judge_of(self.workspace)
        return bool(judge and judge.fingerprint != check.figures["read_by"])

    def _has_read(self, check: Check) -> bool:
        if check.verifier == Judge.name and check.figures.get("read_by"):
            return not (check.figures.get("binary_files") or self.is_by_unfit_judge(check.figures))
        return check.status in _ANSWERED
