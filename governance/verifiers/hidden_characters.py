"""Points at characters that make a reviewer and a model read different texts."""

from governance.verifiers.base import Candidate, Finding, Report, Severity, Verifier
from governance.verifiers.findings import Sighting, report_of, sightings
from memory.text.detectors import hidden_characters

_DANGERS = {
    "direction-control": "Direction controls can show text in another order than a model reads it",
    "zero-width": "Invisible characters can hide a word from searches and filters",
    "tag-characters": "Tag characters spell text that a model reads and a person cannot see",
    "variation-selector": "Variation selectors that change no glyph can carry hidden data",
    "control-character": "Control characters can hide or overwrite text where it is shown",
    "look-alike": "A look-alike letter from another alphabet makes this word pass for another",
}


class HiddenCharacters(Verifier):
    name = "hidden-characters"
    title = "Hidden characters"

    def verify(self, candidate: Candidate) -> Report:
        return report_of(map(_finding, sightings(candidate, hidden_characters.find_all)))


def _finding(seen: Sighting) -> Finding:
    more = f" and {len(seen.text) - 1:,} more" if len(seen.text) > 1 else ""
    message = f"{_DANGERS[seen.label]} ({hidden_characters.describe(seen.text[0])}{more})."
    if seen.is_new:
        return seen.finding(Severity.WARN, seen.label, message)
    return seen.finding(Severity.NOTE, seen.label, f"{message} The entry held this before.")
