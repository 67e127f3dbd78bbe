"""Documents that grow past their limit, or lose much of their text."""

from collections import Counter
from collections.abc import Iterable, Iterator

from governance.verifiers.base import Candidate, Finding, Severity
from memory.formats.entries import EntryData, Kind, Op
from memory.formats.skills import is_main_file
from memory.text.tokens import words

# Less than this is a rule or two, which a reviewer takes in at a glance.
_TRIVIAL_CHARACTERS = 200
_TRIVIAL_ENTRIES = 2


def findings(candidate: Candidate) -> Iterator[Finding]:
    yield from _over_limit(candidate)
    yield from _deletion(candidate)
    for old, new in candidate.written():
        is_support_file = candidate.kind == Kind.SKILL and not is_main_file(new.path)
        if old and is_support_file and is_far_shorter(old.body, new.body):
            message = "This file loses most of its text. Check that no change note has replaced it."
            yield Finding(Severity.WARN, "file-shortened", message, new.id)


def is_far_shorter(old: str, new: str) -> bool:
    before, after = len(old.strip()), len(new.strip())
    if before - after >= _TRIVIAL_CHARACTERS:
        return after * 2 <= before
    return after * 3 <= before and (before - after >= 30 or after == 0 < before)


def _characters(entries: Iterable[EntryData]) -> int:
    return sum([len(entry.before) + len(entry.body) + len(entry.after) for entry in entries])


def _over_limit(candidate: Candidate) -> Iterator[Finding]:
    policy = candidate.policy
    limits = {Kind.CORE: policy.core_characters, Kind.RULEBOOK: policy.rulebook_characters}
    if (limit := limits.get(candidate.kind)) is None:
        return
    size = _characters(candidate.merged.entries)
    if size > limit and size >= _characters(candidate.live):
        message = (
            f"The document would have {size:,} characters, and the policy allows {limit:,}. "
            "Shorten this change, or remove something else with it."
        )
        yield Finding(Severity.BLOCK, "too-large", message)


def _deletion(candidate: Candidate) -> Iterator[Finding]:
    gone = [edit.old for edit in candidate.edits if edit.old and edit.op != Op.MOVE]
    if gone and not candidate.merged.entries:
        yield Finding(Severity.WARN, "emptied", "This change removes all of the document's text.")
        return
    touched = _characters(gone)
    removals = sum(edit.op == Op.REMOVE for edit in candidate.edits)
    least = 1 if removals > _TRIVIAL_ENTRIES else _TRIVIAL_CHARACTERS
    if touched < least:
        return
    total = _characters(candidate.live)
    least_share = candidate.policy.large_deletion_share
    if touched / total < least_share:
        return
    lost = touched * _share_lost(gone, [new for _, new in candidate.written()])
    if lost >= least and lost / total >= least_share:
        message = (
            f"This change removes {lost / total:.0%} of the document's text. "
            "Check that all of it is meant to go."
        )
        yield Finding(Severity.WARN, "large-deletion", message)


def _share_lost(gone: list[EntryData], written: list[EntryData]) -> float:
    """Counted in words, so that regrouping text loses none, and padding hides no loss."""
    old, new = (Counter(words("\n".join(e.body for e in side))) for side in (gone, written))
    if not old:
        return max(0, 1 - _characters(written) / _characters(gone))
    return sum(map(len, (old - new).elements())) / sum(map(len, old.elements()))
