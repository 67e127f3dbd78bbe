"""Keeps credentials out of documents."""

from collections.abc import Iterator

from governance.verifiers.base import Candidate, Finding, Report, Severity, Verifier
from governance.verifiers.findings import report_of, sightings
from memory.text.detectors import credentials

_MASKED = (
    "A credential stood here. It was masked and not stored, but it has been exposed: "
    "rotate it, and submit the text without it."
)
_PRESENT = "This is a credential ({}). Rotate it, and submit the text without it."
_IN_BINARY = "This binary file holds a credential ({}). Rotate it, and leave the file out."
_GUESSED = "This may be a {}, going by its name and look. Agents repeat what their memory holds."
_GUESSES = {"password": "password", "url-password": "password", "secret": "secret key or token"}
_HELD = "This looks like a credential or the mask of one. The entry held it before this change."


class Secrets(Verifier):
    name = "secrets"
    title = "Secrets"

    def verify(self, candidate: Candidate) -> Report:
        return report_of([*_in_text(candidate), *_in_binary_files(candidate)])


def _in_text(candidate: Candidate) -> Iterator[Finding]:
    for detect, severity, code, message in (
        (credentials.masks_in, Severity.BLOCK, "masked-credential", _MASKED),
        (credentials.find, Severity.BLOCK, "credential", _PRESENT),
        (credentials.guesses, Severity.WARN, "possible-secret", _GUESSED),
    ):
        for seen in sightings(candidate, detect):
            if seen.is_new:
                what = _GUESSES.get(seen.label, seen.label)
                yield seen.finding(severity, code, message.format(what))
            else:
                yield seen.finding(Severity.NOTE, code, _HELD)


def _in_binary_files(candidate: Candidate) -> Iterator[Finding]:
    for _, new in candidate.written():
        if new.blob and (found := credentials.find(new.blob.decode("latin-1"))):
            message = _IN_BINARY.format(found[0].label)
            yield Finding(Severity.BLOCK, "credential-in-binary", message, new.id)
