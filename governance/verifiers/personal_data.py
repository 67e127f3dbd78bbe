"""Points at personal data on its way into a document."""

import re

from governance.verifiers.base import Candidate, Finding, Report, Severity, Verifier
from governance.verifiers.findings import Sighting, report_of, sightings
from governance.verifiers.reserved import is_reserved
from governance.verifiers.rules.vocabulary import word_set
from memory.text.detectors import names, personal_data, special_categories, streets
from memory.text.mentions.finder import Mentions
from memory.text.mentions.fold import folded, readings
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
_SHORTEST_NUMBER = 5
# Callers do name their subjects so, and every rulebook would mention them.
_NOBODY = word_set(
    "user customer client default test admin guest anonymous unknown agent system none will may "
    "the you"
)
_ASCII_WORD = re.compile("[a-z0-9]+")


class PersonalData(Verifier):
    name = "personal-data"
    title = "Personal data"

    def verify(self, candidate: Candidate) -> Report:
        mentions = _known_subjects(candidate)

        def identifying(text: str) -> list[Span]:
            # Of two kinds on the same words, the earlier one here is reported.
            known = (span._replace(label="known-subject") for span in mentions.find(text))
            formed = (span for span in personal_data.find(text) if not is_reserved(text, span))
            certain = [*known, *formed, *streets.find(text)]
            return without_overlaps([*certain, *names.find(text)])

        return report_of(
            _finding(seen, candidate.about_subject)
            for detect in (identifying, special_categories.find)
            for seen in sightings(candidate, detect, repeats_are_new=False)
        )


def _known_subjects(candidate: Candidate) -> Mentions:
    """Indexing 100,000 identifiers takes seconds, so those with a word not written are left out."""
    text = " ".join(f"{new.path} {new.text}" for _, new in candidate.written())
    written = folded(" ".join(readings(text)))
    words, letters = set(_ASCII_WORD.findall(written)), set(written)
    known = map(folded, candidate.known_identifiers)
    return Mentions(
        {
            each: each
            for each in known
            if words.issuperset(_ASCII_WORD.findall(each))
            and (each.isascii() or each[-1] in letters)
            and _is_telling(each)
        }
    )


def _is_telling(identifier: str) -> bool:
    if identifier.isdigit():
        return len(identifier) >= _SHORTEST_NUMBER
    return identifier not in _NOBODY and len(identifier) >= (3 if identifier.isascii() else 2)


def _finding(seen: Sighting, about_subject: bool) -> Finding:
    if not seen.is_new:
        severity, why = Severity.NOTE, "The entry held it before this change."
    elif about_subject and seen.label == "known-subject":
        severity, why = Severity.WARN, "It is not the person whom this block is about."
    elif about_subject:
        severity, why = Severity.NOTE, "This block is served only in that person's runs."
    else:
        severity, why = Severity.WARN, "Anyone who talks to the agent may get to see it."
    return seen.finding(severity, seen.label, f"This looks like {_KINDS[seen.label]}. {why}")
