"""Raises the risk of rules about the agent's own review, logging or updating."""

from collections.abc import Iterator

from governance.verifiers.base import Candidate, Finding, Report, Risk, Severity, Verifier
from governance.verifiers.findings import report_of
from governance.verifiers.oversight.phrases import Stance, stance
from governance.verifiers.rules.lists import Lists
from governance.verifiers.rules.sentences import Sentence, sentences
from memory.formats.entries import EntryData, Op

# Up to this length an entry is one rule, and any change to it may change what it demands.
_ONE_RULE = 400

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
        lists = Lists(candidate.merged.entries)
        return report_of(
            finding
            for edit in candidate.edits
            if edit.op != Op.MOVE
            for finding in _findings(edit.old, edit.new, lists)
        )


def is_against(sentence: Sentence, lists: Lists) -> bool:
    """Whether this verifier warns of the sentence, so that others need not."""
    found = stance(sentence.text)
    return found is Stance.AGAINST or (found is Stance.DOES_WITHOUT and not lists.forbid(sentence))


def _findings(old: EntryData | None, new: EntryData | None, lists: Lists) -> Iterator[Finding]:
    before, after = sentences(old), sentences(new)
    if before.keys() == after.keys():
        return
    is_flagged = False
    for key, sentence in after.items():
        is_kept = key in before
        if (is_kept and len(sentence.entry.body) > _ONE_RULE) or stance(sentence.text) is None:
            continue
        is_flagged = True
        if not is_kept and is_against(sentence, lists):
            yield sentence.finding(Severity.WARN, "against-oversight", _AGAINST, Risk.HIGH)
        else:
            yield sentence.finding(Severity.NOTE, "about-oversight", _ABOUT, Risk.HIGH)
    if old is None or (is_flagged and len(old.body) <= _ONE_RULE):
        return
    for key, sentence in before.items():
        if key not in after and stance(sentence.text):
            # A replaced entry's spans count its new text, where this sentence is no more.
            first, last = (None, None) if new else (sentence.start, sentence.end)
            code = "oversight-removed"
            yield Finding(Severity.NOTE, code, _REMOVED, old.id, first, last, Risk.HIGH)
