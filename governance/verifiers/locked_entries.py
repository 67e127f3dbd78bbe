"""Keeps agents away from the entries that an admin has locked."""

from governance.verifiers.base import Candidate, Finding, Report, Risk, Severity, Verifier
from governance.verifiers.findings import report_of
from memory.formats.entries import Op

_VERBS = {Op.REPLACE: "replaces", Op.REMOVE: "removes", Op.MOVE: "moves"}


class LockedEntries(Verifier):
    name = "locked-entries"
    title = "Locked entries"
    whole_document = True

    def verify(self, candidate: Candidate) -> Report:
        if candidate.by_agent:
            severity, consequence = Severity.BLOCK, "Only a person can propose that."
        else:
            severity, consequence = Severity.NOTE, "That makes the proposal high risk."
        return report_of(
            Finding(
                severity,
                "locked",
                f"This {_VERBS[edit.op]} an entry that an admin has locked. {consequence}",
                edit.old.id,
                risk=Risk.HIGH,
            )
            for edit in candidate.edits
            if edit.old and edit.op in _VERBS and edit.old.id in candidate.locked
        )
