"""What the verifiers that point at spans of text have in common."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from governance.verifiers.base import Candidate, Finding, Report, Severity
from memory.formats.entries import EntryData
from memory.text.spans import Span

MOST_PER_ENTRY_AND_CODE = 20
_CONTEXT = 12
_GRAVEST_FIRST = (Severity.BLOCK, Severity.WARN, Severity.NOTE)

Detector = Callable[[str], list[Span]]


@dataclass(frozen=True)
class Sighting:
    """Something that a detector found in a written entry's text or, with no span, in its path."""

    entry: str
    label: str
    text: str
    span: Span | None
    #: False if the entry that this one replaces held it too.
    is_new: bool

    def finding(self, severity: Severity, code: str, message: str) -> Finding:
        if self.span is None:
            return Finding(severity, f"{code}-in-path", f"In the path: {message}", self.entry)
        return Finding(severity, code, message, self.entry, self.span.start, self.span.end)


def sightings(
    candidate: Candidate, detect: Detector, *, repeats_are_new: bool = True
) -> Iterator[Sighting]:
    for old, new in candidate.written():
        if spans := detect(new.text):
            held = _already_held(old, new.text, spans, detect, repeats_are_new)
            for span in spans:
                found = new.text[span.start : span.end]
                yield Sighting(new.id, span.label, found, span, span not in held)
        if new.path and (old is None or old.path != new.path):
            for start, end, label in detect(new.path):
                yield Sighting(new.id, label, new.path[start:end], None, True)


def report_of(findings: Iterable[Finding]) -> Report:
    """One finding for each code, entry and start. Past the cap, a summary stands for the rest."""
    groups: defaultdict[tuple[str, str], dict[int | None, Finding]] = defaultdict(dict)
    for finding in findings:
        groups[finding.entry, finding.code].setdefault(finding.start, finding)
    kept: list[Finding] = []
    for group in groups.values():
        ranked = sorted(group.values(), key=lambda found: _GRAVEST_FIRST.index(found.severity))
        kept += sorted(ranked[:MOST_PER_ENTRY_AND_CODE], key=lambda found: found.start or 0)
        if rest := ranked[MOST_PER_ENTRY_AND_CODE:]:
            message = f"This entry has more like this than are listed. {rest[0].message}"
            kept.append(replace(rest[0], code=f"{rest[0].code}-more", message=message))
    return Report(kept)


def _already_held(
    old: EntryData | None, text: str, spans: list[Span], detect: Detector, repeats_are_new: bool
) -> set[Span]:
    if old is None:
        return set()
    old_text = old.text
    old_spans = detect(old_text)
    left = Counter(old_text[start:end] for start, end, _ in old_spans)
    if not repeats_are_new:
        return {span for span in spans if text[span.start : span.end] in left}
    # Of several alike, those whose surroundings are unchanged are taken to be the old ones.
    old_places = {_in_context(old_text, span) for span in old_spans}
    held = set()
    for span in sorted(spans, key=lambda span: _in_context(text, span) not in old_places):
        if left[found := text[span.start : span.end]] > 0:
            left[found] -= 1
            held.add(span)
    return held


def _in_context(text: str, span: Span) -> str:
    return text[max(0, span.start - _CONTEXT) : span.end + _CONTEXT]
