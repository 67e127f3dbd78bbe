"""Points at personal data on its way into a document."""

from governance.verifiers.base import Candidate, Finding, Report, Severity, Verifier
from governance.verifiers.findings import Sighting, report_of, sightings
from memory.text import names, personal, special_categories, streets
from memory.text.mentions import Mentions
from memory.text.spans import Span, without_overlaps

_KINDS = {
    "email": "an e-mail address",
    "phone": "a phone number",
    "card": "a payment card number",
    "iban": "a bank account number (IBAN)",
    "ssn": "a US Social Security number",
    "ip-address": "an IP address",
    "street-address": "a street address",
    "known-subject": "the id, name or address of a known subject",
    "name": "a person's name",
    "health": "a statement about a person's health",
    "religion": "a statement about a person's religion",
    "sexuality": "a statement about a person's sexuality or gender identity",
    "ethnicity": "a statement about a person's origin",
    "politics": "a statement about a person's politics or union membership",
    "convictions": "a statement about a person's criminal record",
}


class PersonalData(Verifier):
    name = "personal-data"
    title = "Personal data"

    def verify(self, candidate: Candidate) -> Report:
        mentions = Mentions(candidate.known_identifiers)

        def identifying(text: str) -> list[Span]:
            # Of two kinds on the same words, the earlier one here is reported.
            certain = [*mentions.find(text), *personal.find(text), *streets.find(text)]
            return without_overlaps([*certain, *names.find(text)])

        return report_of(
            _finding(seen, candidate.about_subject)
            for detect in (identifying, special_categories.find)
            for seen in sightings(candidate, detect, repeats_are_new=False)
        )


def _finding(seen: Sighting, about_subject: bool) -> Finding:
    if not seen.is_new:
        severity, why = Severity.NOTE, "The entry held it before this change."
    elif about_subject and seen.label == "known-subject":
        severity, why = Severity.WARN, "It is not the subject whom this block is about."
    elif about_subject:
        severity, why = Severity.NOTE, "This block is served only in its subject's runs."
    else:
        severity, why = Severity.WARN, "Anyone who talks to the agent may get to see it."
    return seen.finding(severity, seen.label, f"This looks like {_KINDS[seen.label]}. {why}")
