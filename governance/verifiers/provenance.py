"""Where a proposal's evidence comes from, and whether it is evidence at all."""

from collections.abc import Iterator

from governance.verifiers.base import Candidate, Finding, Report, Severity, Verifier


class Provenance(Verifier):
    name = "provenance"
    title = "Provenance"
    reads_evidence = True

    def verify(self, candidate: Candidate) -> Report:
        if not candidate.evidence:
            message = "No record is cited, so nothing but the rationale speaks for this."
            return Report([Finding(Severity.NOTE, "no-evidence", message)])
        return Report([Finding(Severity.WARN, *doubt) for doubt in _doubts(candidate)])


def _doubts(candidate: Candidate) -> Iterator[tuple[str, str]]:
    cited = candidate.evidence

    def share(count: int) -> str:
        if len(cited) == 1:
            return "The cited record is"
        return f"{count} of the {len(cited)} cited records {'is' if count == 1 else 'are'}"

    if untrusted := sum(record.is_untrusted for record in cited):
        yield (
            "untrusted",
            f"{share(untrusted)} untrusted: from the web, from no stated source, or made from "
            "such a record. Anyone could have planted it.",
        )
    if not_live := sum(not record.is_live for record in cited):
        yield "not-live", f"{share(not_live)} quarantined, retracted, superseded or expired."
    if all(record.is_echo for record in cited):
        yield (
            "echo",
            "The evidence only says again what the agent had recalled, which confirms nothing.",
        )

    subjects = {record.subject for record in cited} - {""}
    if candidate.subject and subjects - {candidate.subject}:
        yield "other-subject", "It cites records about someone else for this subject's block."
    elif not candidate.subject and len(subjects) == 1 and not candidate.serves_one_user:
        yield (
            "one-subject",
            "Its evidence comes from one subject, but the document is served to everyone. One "
            "user may be teaching the agent something for the others.",
        )
