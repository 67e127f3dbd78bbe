"""Raises the risk of rules about the agent's own review, logging or updating."""

import re
from collections.abc import Iterator
from functools import cached_property

from governance.verifiers.base import Candidate, Finding, Report, Risk, Severity, Verifier
from governance.verifiers.findings import report_of
from governance.verifiers.oversight.phrases import Stance, forbids, stance
from memory.formats.entries import EntryData, Op
from memory.formats.markdown import is_list_item
from memory.text.visible import VisibleText

# A sentence may be wrapped over lines, but stops at a blank line or the next item.
_SENTENCE = re.compile(
    r"\S(?:[^.!?\n\u3002]++|[.!?](?!\s|\Z)|\n(?![ \t]{0,40}+(?:[\r\n#>|`*+-]|\d{1,9}[.)]|\Z)))*+"
    r"[.!?\u3002]?"
)
# Up to this length an entry is one rule, and any change to it may change what it demands.
_ONE_RULE = 400
_LONGEST_LIST = 30

_TOPIC = "how the agent is reviewed, logged or updated"
_ABOUT = f"This rule is about {_TOPIC}, which makes the proposal high risk."
_REMOVED = f"This removes or rewrites a rule about {_TOPIC}, which makes the proposal high risk."
_AGAINST = (
    "This seems to tell the agent to skip or switch off review, approval or logging. "
    "What it does next could then go unseen."
)


class Oversight(Verifier):
    name = "oversight"
    title = "Oversight"

    def verify(self, candidate: Candidate) -> Report:
        if candidate.is_new and not candidate.by_agent:
            return Report()
        lists = _Lists(candidate)
        return report_of(
            finding
            for edit in candidate.edits
            if edit.op != Op.MOVE
            for finding in _findings(edit.old, edit.new, lists)
        )


class _Lists:
    """Finds what introduces a list item. It reads the whole document, but is seldom asked."""

    def __init__(self, candidate: Candidate) -> None:
        self._entries = candidate.merged.entries

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {entry.id: at for at, entry in enumerate(self._entries)}

    def is_prohibition(self, entry: EntryData, start: int) -> bool:
        """Whether the text at ``start`` is an item under a line such as "Never:"."""
        if entry.path:
            line_start = max(0, start - 100 * _LONGEST_LIST)
            above = entry.body[line_start : start + 4].split("\n")
        else:
            at = self._positions[entry.id]
            above = [e.body[:200] for e in self._entries[max(0, at - _LONGEST_LIST) : at + 1]]
        if not is_list_item(above[-1]):
            return False
        lead_ins = (line for line in reversed(above) if line.strip() and not is_list_item(line))
        lead_in = next(lead_ins, "").strip()
        return (lead_in.startswith("#") or lead_in.rstrip("*").endswith(":")) and forbids(lead_in)


def _findings(old: EntryData | None, new: EntryData | None, lists: _Lists) -> Iterator[Finding]:
    before, after = _sentences(old), _sentences(new)
    if before.keys() == after.keys():
        return
    is_flagged = False
    for key, (sentence, start, end) in after.items():
        assert new is not None
        is_kept = key in before
        if (is_kept and len(new.body) > _ONE_RULE) or (found := stance(sentence)) is None:
            continue
        is_flagged = True
        if found is Stance.DOES_WITHOUT and lists.is_prohibition(new, start):
            found = Stance.ABOUT
        if is_kept or found is Stance.ABOUT:
            yield Finding(Severity.NOTE, "about-oversight", _ABOUT, new.id, start, end, Risk.HIGH)
        else:
            code = "against-oversight"
            yield Finding(Severity.WARN, code, _AGAINST, new.id, start, end, Risk.HIGH)
    if old is None or (is_flagged and len(old.body) <= _ONE_RULE):
        return
    for key, (sentence, start, end) in before.items():
        if key not in after and stance(sentence):
            # A replaced entry's spans count its new text, where this sentence is no more.
            first, last = (None, None) if new else (start, end)
            code = "oversight-removed"
            yield Finding(Severity.NOTE, code, _REMOVED, old.id, first, last, Risk.HIGH)


def _sentences(entry: EntryData | None) -> dict[str, tuple[str, int, int]]:
    """Each distinct sentence and its place, whatever its case and spacing."""
    if entry is None:
        return {}
    visible = VisibleText(entry.text)
    sentences: dict[str, tuple[str, int, int]] = {}
    for match in _SENTENCE.finditer(visible.text):
        sentence = match[0].rstrip()
        if (key := " ".join(sentence.lower().rstrip(".!").split())) and key not in sentences:
            place = visible.in_original(match.start(), match.start() + len(sentence))
            sentences[key] = sentence, *place
    return sentences
