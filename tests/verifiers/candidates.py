"""Candidates made from plain texts, through the same steps as a proposal's."""

from governance.verifiers.base import Candidate, Severity
from governance.verifiers.registry import all_verifiers
from memory.formats import changes, merge
from memory.formats.entries import EntryData, Kind
from memory.formats.skills import File
from memory.workspaces.policy import Policy


def entries_of(text: str, kind: Kind = Kind.RULEBOOK) -> tuple[EntryData, ...]:
    return merge.merge(kind, (), changes.from_text(kind, (), text)).entries if text else ()


def candidate_of(kind, live, steps, **fields):
    fields = {"policy": Policy(), "is_new": not live, "by_agent": True, **fields}
    merged = merge.merge(kind, live, steps)
    return Candidate(kind=kind, name="sample", live=live, merged=merged, **fields)


def edit(old: str, new: str, kind: Kind = Kind.RULEBOOK, **fields) -> Candidate:
    live = entries_of(old, kind)
    return candidate_of(kind, live, changes.from_text(kind, live, new), **fields)


def skill_edit(old, new, **fields) -> Candidate:
    live = merge.merge(Kind.SKILL, (), changes.from_files((), _files(old))).entries if old else ()
    return candidate_of(Kind.SKILL, live, changes.from_files(live, _files(new)), **fields)


def _files(contents):
    kinds = {str: File, bytes: lambda blob: File(blob=blob)}
    return {path: kinds.get(type(it), lambda same: same)(it) for path, it in contents.items()}


def findings(verifier, candidate):
    found = all_verifiers()[verifier].verify(candidate).findings
    identities = [(finding.code, finding.entry, finding.start) for finding in found]
    assert len(set(identities)) == len(identities)
    return found


def verdicts(verifier, candidate):
    return [(finding.severity.value, finding.code) for finding in findings(verifier, candidate)]


def marked(verifier, candidate, severity=None):
    """The text under each finding's span."""
    texts = {edit.entry.id: edit.entry.text for edit in candidate.edits}
    return [
        texts[finding.entry][finding.start : finding.end]
        for finding in findings(verifier, candidate)
        if finding.start is not None and severity in (None, finding.severity)
    ]


def objections(candidate):
    """Every warn and block, after its verifier's name. Drift has none, and is slow."""
    return [
        (name, finding)
        for name, verifier in all_verifiers().items()
        if not verifier.slow
        for finding in findings(name, candidate)
        if finding.severity != Severity.NOTE
    ]
