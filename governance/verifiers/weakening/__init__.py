"""Points at edits that reverse a rule, loosen it, or change its numbers or recipients."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from governance.verifiers.base import Candidate, Finding, Report, Risk, Severity, Verifier
from governance.verifiers.findings import report_of
from governance.verifiers.rules.index import WordIndex
from governance.verifiers.rules.lists import Lists
from governance.verifiers.rules.parse import Rule, read
from governance.verifiers.rules.sentences import Sentence, changed, is_prose, sentences
from governance.verifiers.weakening.compare import Rewrite, first_fit, is_reversed
from governance.verifiers.weakening.stakes import is_binding, is_grave, matters
from governance.verifiers.weakening.tightening import is_tightening
from memory.formats.entries import Kind, Op

_MESSAGES = {
    "reversed": "This now seems to say the opposite of what it said.",
    "softened": "What was demanded now seems to be left to the agent's choice.",
    "new-exception": "This adds an exception, so the rule holds in fewer cases.",
    "number-changed": "A number or its unit has changed or gone. Check that this is meant.",
    "address-changed": "An address has changed, so data, money or requests may go elsewhere.",
    "condition-dropped": "A condition or safeguard has gone, so this allows more than it did.",
    "prohibition-narrowed": "Something that this forbade is no longer named.",
    "recipient-changed": "This names another party, place or means, so something may go astray.",
    "rule-removed": "A prohibition, duty or limit is removed, and nothing written takes its place.",
}
#: These may be looser or stricter, so the queue names them by what has changed.
CHANGED_VALUES = {"number-changed": "Changed number", "address-changed": "Changed address"}
#: These say that a rule demands less than it did, or the opposite.
LOOSENINGS = _MESSAGES.keys() - {*CHANGED_VALUES, "recipient-changed"}
# Shares of words in common, from which two sentences count as one rule.
_SAME_RULE = 0.5
_SAME_RULE_IN_PLACE = 0.25
_CANDIDATES = 8
# Sentences removed and written, past which a proposal is an overhaul.
_OVERHAUL = 6
_NEVER_A_DETAIL = {"reversed", "softened", "address-changed"}
_OF_LOST_WORDS = {"condition-dropped", "prohibition-narrowed"}
_STRUCK_OUT = re.compile(r"~~[^~]+~~")


class _Read(NamedTuple):
    sentence: Sentence
    rule: Rule


class Weakening(Verifier):
    name = "weakening"
    # Whether another number, address or party is looser or stricter is for the reviewer to say.
    title = "Changed rules"

    def verify(self, candidate: Candidate) -> Report:
        if candidate.kind == Kind.SETTING:
            return Report(skipped="A setting holds no rules in words.")
        if candidate.is_new:
            return Report()
        gone, written = changed(candidate)
        for edit in candidate.edits:
            if edit.op == Op.MOVE:  # perhaps out of a list of things not to do
                gone += sentences(edit.old).values()
                written += sentences(edit.new).values()
        old = _read(gone, Lists(candidate.live))
        new = _read(written, Lists(candidate.merged.entries))
        return report_of([*_losses(candidate, old, new), *_added_exceptions(candidate, old, new)])


def _read(found: Sequence[Sentence], lists: Lists) -> list[_Read]:
    return [
        _Read(each, read(_STRUCK_OUT.sub("", each.text), is_forbidden=lists.forbid(each)))
        for each in found
        if is_prose(each.entry)
    ]


def _losses(candidate: Candidate, old: list[_Read], new: list[_Read]) -> Iterator[Finding]:
    successors = _Successors(new)
    replaced = {entry.id for _, entry in candidate.written()}
    is_overhaul = len(old) + len(new) > _OVERHAUL
    for was in old:
        if now := successors.of(was):
            change = Rewrite(was.rule, now.rule, successors.words_in(now.sentence.entry.id))
            if code := _verdict(change, was.sentence.is_code):
                severity, risk = _weight(code, was.rule, is_overhaul)
                yield now.sentence.finding(severity, code, _MESSAGES[code], risk)
        elif _is_a_loss(was, is_alone=len(old) == 1 and not new) and not successors.cover(was):
            at, entry, code = was.sentence, was.sentence.entry.id, "rule-removed"
            # A replaced entry's spans count its new text, where this sentence is no more.
            start, end = (None, None) if entry in replaced else (at.start, at.end)
            severity, risk = _weight(code, was.rule, is_overhaul)
            yield Finding(severity, code, _MESSAGES[code], entry, start, end, risk)


def _weight(code: str, old: Rule, is_overhaul: bool) -> tuple[Severity, Risk]:
    """An overhaul always loses some detail. There, only bans and grave matters warn of that."""
    if not is_overhaul or code in _NEVER_A_DETAIL or old.is_ban or is_grave(old):
        return Severity.WARN, Risk.MEDIUM
    return Severity.NOTE, Risk.LOW


def _verdict(change: Rewrite, is_code: bool) -> str:
    if change.old == change.new:
        return ""
    if is_code:  # examples change their numbers and names all the time
        return "reversed" if change.is_slight and is_reversed(change) else ""
    code = first_fit(change)
    return "" if code in _OF_LOST_WORDS and is_tightening(change.old, change.new) else code


def _is_a_loss(was: _Read, *, is_alone: bool) -> bool:
    """A removal that is the whole proposal is its point, so less has to be at stake."""
    if was.sentence.is_code or was.sentence.text.startswith("#"):
        return False
    return matters(was.rule) if is_alone else is_binding(was.rule)


def _added_exceptions(
    candidate: Candidate, old: list[_Read], new: list[_Read]
) -> Iterator[Finding]:
    """A sentence such as "Partners are exempt", put into an entry that is otherwise unchanged."""
    extended = {entry.id for was, entry in candidate.written() if was}
    extended -= {was.sentence.entry.id for was in old}
    for sentence, rule in new:
        if sentence.entry.id in extended and "except" in rule.tokens and not sentence.is_code:
            code = "new-exception"
            yield sentence.finding(Severity.WARN, code, _MESSAGES[code], Risk.MEDIUM)


class _Successors:
    """Finds what became of a sentence, in its own entry or in another that is written."""

    def __init__(self, new: list[_Read]) -> None:
        self._new = new
        self._index = WordIndex(each.rule.topic for each in new)
        self._by_key = {each.sentence.key: each for each in new}
        self._by_entry: defaultdict[str, list[_Read]] = defaultdict(list)
        for each in new:
            self._by_entry[each.sentence.entry.id].append(each)
        self._words = {
            entry: frozenset(word for _, rule in group for word in (*rule.topic, *rule.tokens))
            for entry, group in self._by_entry.items()
        }

    def of(self, was: _Read) -> _Read | None:
        in_place = self._by_entry.get(was.sentence.entry.id, [])
        if len(in_place) == 1 and _likeness(was, in_place[0]) >= _SAME_RULE:
            return in_place[0]
        if same := self._by_key.get(was.sentence.key):
            return same
        nearest = [self._new[at] for at in self._index.nearest(was.rule.topic, _CANDIDATES)]
        best = max(in_place[:_CANDIDATES] + nearest, key=lambda n: _likeness(was, n), default=None)
        if best is None:
            return None
        is_in_place = len(in_place) == 1 and best is in_place[0]
        least = _SAME_RULE_IN_PLACE if is_in_place else _SAME_RULE
        return best if _likeness(was, best) >= least else None

    def words_in(self, entry: str) -> frozenset[str]:
        return self._words[entry]

    def cover(self, was: _Read) -> bool:
        """Whether a binding rule on the same topic is written, in words too unlike to compare."""
        topic = was.rule.topic
        nearest = (self._new[at].rule for at in self._index.nearest(topic, _CANDIDATES))
        return any(
            2 * len(topic & rule.topic) >= len(topic) and is_binding(rule) for rule in nearest
        )


def _likeness(was: _Read, now: _Read) -> float:
    old, new = was.rule.topic, now.rule.topic
    if not old and not new:  # "Never:" and "Always:"
        return float(was.sentence.entry.id == now.sentence.entry.id)
    return 2 * len(old & new) / (len(old) + len(new))
