"""What has changed in a document since it was signed off, rule by rule."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from governance.verifiers.base import Candidate, Finding
from governance.verifiers.weakening import LOOSENINGS, Weakening
from memory.documents.diffs import Row, rows_of
from memory.documents.models import Document
from memory.documents.snapshots import snapshot
from memory.formats.changes import towards
from memory.formats.entries import Edit, Kind, Op
from memory.formats.merge import merge
from memory.workspaces.policy import Policy

_NOUNS = {Kind.RULEBOOK: "rule", Kind.CORE: "passage", Kind.SETTING: "value"}


class How(StrEnum):
    """The gravest first."""

    LOOSENED = "loosened"
    REMOVED = "removed"
    REWORDED = "reworded"
    ADDED = "added"
    MOVED = "moved"


_BY_OP = {Op.ADD: How.ADDED, Op.REMOVE: How.REMOVED, Op.REPLACE: How.REWORDED, Op.MOVE: How.MOVED}


@dataclass(frozen=True)
class Change:
    how: How
    row: Row
    #: What the weakening check says of it.
    notes: list[str]


@dataclass(frozen=True)
class Changes:
    noun: str
    listed: list[Change]
    #: Whether the weakening check read them. It does not read settings.
    were_compared: bool

    @property
    def loosened(self) -> int:
        return sum(each.how is How.LOOSENED for each in self.listed)

    @property
    def summary(self) -> str:
        """Such as "1 rule loosened, 2 added"."""
        counts = Counter(each.how for each in self.listed)
        parts = [
            f"{count} {how}" if place else f"{count} {self.noun}{'s' * (count > 1)} {how}"
            for place, (how, count) in enumerate(counts.items())
        ]
        return ", ".join(parts)


def changes_since_sign_off(document: Document) -> Changes:
    """The two versions are compared as one edit, so a loosening in many small steps shows."""
    kind = Kind(document.kind)
    old, new = snapshot(document, document.baseline).entries, snapshot(document).entries
    merged = merge(kind, old, towards(kind, old, new))
    # The check reads no policy, and a broken one must not hide what changed.
    edit = Candidate(kind=kind, name=document.name, live=old, merged=merged, policy=Policy())
    report = Weakening().verify(edit)
    found = defaultdict(list)
    for finding in report.findings:
        found[finding.entry].append(finding)
    listed = [
        _change(row, row.edit, found[row.edit.entry.id])
        for row in rows_of(old, merged)
        if row.edit and row.edit.op in _BY_OP
    ]
    listed.sort(key=lambda each: [*How].index(each.how))
    return Changes(_NOUNS.get(kind, "file"), listed, were_compared=not report.skipped)


def _change(row: Row, edit: Edit, findings: Sequence[Finding]) -> Change:
    is_looser = edit.op != Op.REMOVE and any(each.code in LOOSENINGS for each in findings)
    notes = list(dict.fromkeys(each.message for each in findings))
    return Change(How.LOOSENED if is_looser else _BY_OP[edit.op], row, notes)
