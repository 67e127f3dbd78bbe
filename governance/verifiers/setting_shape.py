"""A setting that Mnemogate itself reads must be one that it can read."""

from governance.verifiers.base import Candidate, Finding, Report, Severity, Verifier
from memory.errors import Invalid
from memory.formats.entries import Kind
from memory.formats.merge import render
from memory.formats.settings import KNOWN_SETTINGS


class SettingShape(Verifier):
    name = "setting-shape"
    title = "Setting's shape"
    whole_document = True

    def verify(self, candidate: Candidate) -> Report:
        shape = KNOWN_SETTINGS.get(candidate.name) if candidate.kind is Kind.SETTING else None
        if shape:
            try:
                shape.parse(render(candidate.kind, candidate.merged.entries))
            except Invalid as fault:
                message = f"This would be no valid {shape.document} setting. {fault.detail}"
                return Report([Finding(Severity.BLOCK, "invalid", message)])
        return Report()
