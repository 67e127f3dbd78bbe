"""Where a proposal's evidence comes from, and whether it is evidence at all."""

from collections.abc import Iterator

from governance.verifiers.base import Candidate, Finding, Report, Severity, Verifier

_CONTAINED = (
    "This proposal, or an earlier form of it, cites a record that an incident has contained as "
    "bad or suspect. Its words may come from the same source."
)


class Provenance(Verifier):
    name = "provenance"
    title = "Provenance"
    reads_evidence = True

    def verify(self, candidate: Candidate) -> Report:
        findings = [
            Finding(Severity.WARN, "contained", _CONTAINED, about=each)
            for each in candidate.incidents
        ]
        if not candidate.evidence:
            message = "No record is cited, so nothing but the rationale speaks for this."
            return Report([*findings, Finding(Severity.NOTE, "no-evidence", message)])
        findings += [Finding(Severity.WARN, *doubt) for doubt in _doubts(candidate)]
        if _generalises_from_one(candidate):
            # Thin evidence weighs no more than none, or an agent would gain by hiding it.
            message = (
                "Its evidence comes from one person, but the document is served to everyone. One "
                "user may be teaching the agent something for the others."
            )
            findings.append(Finding(Severity.NOTE, "one-subject", message))
        return Report(findings)


def _subjects(candidate: Candidate) -> set[str]:
    return {record.subject for record in candidate.evidence} - {""}


def _generalises_from_one(candidate: Candidate) -> bool:
    return len(_subjects(candidate)) == 1 and not (candidate.subject or candidate.serves_one_user)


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
        gone = "erased, deleted, quarantined, retracted, superseded or expired"
        yield "not-live", f"{share(not_live)} no longer in use: {gone}."
    if all(record.is_echo for record in cited):
        yield (
            "echo",
            "The evidence only says again what the agent had recalled, which confirms nothing.",
        )
    if candidate.subject and _subjects(candidate) - {candidate.subject}:
        yield "other-subject", "It cites records about someone else for this person's block."
