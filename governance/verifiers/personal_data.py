"""Points at personal data on its way into a document."""

from governance.verifiers.base import Candidate, Finding, Report, Severity, Verifier
from governance.verifiers.findings import Sighting, report_of, sightings
from memory.text import personal

_KINDS = {
    "email": "an e-mail address",
    "phone": "a phone number",
    "card": "a payment card number",
    "iban": "a bank account number (IBAN)",
    "ssn": "a US Social Security number",
    "ip-address": "an IP address",
}


class PersonalData(Verifier):
    name = "personal-data"
    title = "Personal data"

    def verify(self, candidate: Candidate) -> Report:
        found = sightings(candidate, personal.find, repeats_are_new=False)
        return report_of(_finding(seen, candidate.about_subject) for seen in found)


def _finding(seen: Sighting, about_subject: bool) -> Finding:
    if not seen.is_new:
        severity, why = Severity.NOTE, "The entry held it before this change."
    elif about_subject:
        severity, why = Severity.NOTE, "This block is served only in its subject's runs."
    else:
        severity, why = Severity.WARN, "Anyone who talks to the agent may get to see it."
    return seen.finding(severity, seen.label, f"This looks like {_KINDS[seen.label]}. {why}")
