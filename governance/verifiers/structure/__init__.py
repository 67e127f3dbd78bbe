"""Checks that a document stays well formed and within its size, and that nothing is lost unseen."""

from collections.abc import Iterator

from governance.verifiers.base import Candidate, Finding, Report, Severity, Verifier
from governance.verifiers.findings import report_of
from governance.verifiers.structure import binaries, markup, sizes, skill_rules
from memory.formats.entries import Kind


class Structure(Verifier):
    name = "structure"
    title = "Structure"
    whole_document = True

    def verify(self, candidate: Candidate) -> Report:
        findings = [*_seams(candidate), *sizes.findings(candidate), *markup.findings(candidate)]
        if candidate.kind == Kind.SKILL:
            findings += skill_rules.findings(candidate)
        if candidate.kind.has_files:
            findings += binaries.findings(candidate)
        return report_of(findings)


def _seams(candidate: Candidate) -> Iterator[Finding]:
    for seam in candidate.merged.broken_seams:
        message = (
            "This change alters how a neighbouring entry is read, as an unclosed code fence or "
            "comment does. Close what it opens, or change the neighbour too."
        )
        yield Finding(Severity.BLOCK, "broken-seam", message, seam.entry)
