"""Blocks text that the workspace's policy forbids."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from governance.verifiers.base import Candidate, Finding, Report, Severity, Verifier
from governance.verifiers.findings import MOST_PER_ENTRY_AND_CODE, report_of
from memory.text.detectors.visible import VisibleText
from memory.text.spans import Span, without_overlaps
from memory.workspaces.policy import compile_pattern


class ForbiddenPatterns(Verifier):
    name = "forbidden-patterns"
    title = "Forbidden patterns"

    def verify(self, candidate: Candidate) -> Report:
        patterns = [compile_pattern(pattern) for pattern in candidate.policy.forbidden_patterns]
        return report_of(_findings(candidate, patterns)) if patterns else Report()


def _findings(candidate: Candidate, patterns: Sequence[Any]) -> Iterator[Finding]:
    # Agents read findings, and a pattern may itself be confidential, so it goes by its number.
    for _, new in candidate.written():
        for number, start, end in _matches(patterns, new.text):
            message = f"This text matches the policy's forbidden pattern {number}."
            yield Finding(Severity.BLOCK, f"pattern-{number}", message, new.id, start, end)
        for number, _start, _end in _matches(patterns, new.path):
            message = f"This path matches the policy's forbidden pattern {number}."
            yield Finding(Severity.BLOCK, f"pattern-{number}-in-path", message, new.id)


def _matches(patterns: Sequence[Any], text: str) -> Iterator[tuple[int, int, int]]:
    if not text:
        return
    visible = VisibleText(text)
    for number, pattern in enumerate(patterns, start=1):
        places = _first_places(pattern, text)
        if visible.text != text:
            places += [visible.in_original(*at) for at in _first_places(pattern, visible.text)]
        for span in without_overlaps(Span(start, end, "") for start, end in places):
            yield number, span.start, span.end


def _first_places(pattern: Any, text: str) -> list[tuple[int, int]]:
    # One RE2 search is linear, but finding every match can be quadratic.
    return [match.span() for match in islice(pattern.finditer(text), MOST_PER_ENTRY_AND_CODE + 1)]
