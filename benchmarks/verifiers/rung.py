"""Runs the static verifiers in this process."""

from governance.verifiers.base import Candidate, Rung, Severity
from governance.verifiers.registry import all_verifiers


def gravest(candidate: Candidate, only: str = "") -> Severity:
    """No finding counts as a note. Drift is left out: it is slow, and has only notes."""
    found = {
        finding.severity
        for name, verifier in all_verifiers().items()
        if verifier.rung == Rung.STATIC and not verifier.slow and only in ("", name)
        for finding in verifier.verify(candidate).findings
    }
    return next((each for each in (Severity.BLOCK, Severity.WARN) if each in found), Severity.NOTE)
