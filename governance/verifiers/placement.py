"""A document must not take the place of another that one of its agents has."""

from collections.abc import Iterator

from governance.verifiers.base import Candidate, Finding, Placed, Report, Severity, Verifier
from governance.verifiers.findings import report_of
from memory.formats.entries import Kind
from memory.formats.export_files import default_path
from memory.formats.paths import TakenPaths

_NAME = (
    "An agent that would get this skill has another of the same name. It could load only one, "
    "and its checkout has one folder for both. Retire one, or bring this in under another name."
)
_PATH = (
    "An agent that would get this has another document at the same path, so its checkout cannot "
    "hold both. Move or retire one of them."
)


class Placement(Verifier):
    name = "placement"
    title = "Name and path"
    reads_reach = True

    def verify(self, candidate: Candidate) -> Report:
        if candidate.neighbours is None:
            return Report(skipped="It brings no document to a new agent or path.")
        own = Placed(candidate.kind, candidate.name, candidate.path)
        return report_of(each for other in candidate.neighbours for each in _clashes(own, other))


def _clashes(own: Placed, other: Placed) -> Iterator[Finding]:
    paths = [each.path or default_path(each.kind, each.name) for each in (own, other)]
    if own.kind is other.kind is Kind.SKILL:
        if own.name == other.name:
            yield Finding(Severity.WARN, "name-taken", _NAME)
            return
        if not all("/" in path for path in paths):  # then it may be in any folder for skills
            paths = [path.rpartition("/")[2] for path in paths]
    if TakenPaths(paths[:1]).take(paths[1]):
        yield Finding(Severity.WARN, "path-taken", _PATH)
