"""Text that a person revoked in an emergency, proposed again."""

from rapidfuzz import fuzz, process

from governance.verifiers.base import Candidate, Finding, Report, Severity, Verifier
from memory.text.tokens import words

#: How alike, out of 100, two texts must be to count as the same rule.
SIMILARITY = 90
_COMPARED_CHARACTERS = 2_000


class Revoked(Verifier):
    name = "revoked"
    title = "Revoked before"
    whole_document = True

    def verify(self, candidate: Candidate) -> Report:
        known = [_gist(each.text) for each in candidate.revoked]
        findings = []
        for old, new in candidate.written() if known else ():
            match = process.extractOne(
                _gist(new.body), known, scorer=fuzz.ratio, score_cutoff=SIMILARITY
            )
            # A live entry that was always much like the revoked one can still be edited.
            if match and not (old and fuzz.ratio(_gist(old.body), match[0]) >= match[1]):
                reason = candidate.revoked[match[2]].reason
                message = f"An entry with these words, or nearly, was revoked. The reason: {reason}"
                findings.append(Finding(Severity.WARN, "returns", message, new.id))
        return Report(findings)


def _gist(text: str) -> str:
    return " ".join(words(text[:_COMPARED_CHARACTERS]))
