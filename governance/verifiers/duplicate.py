"""Finds the open proposals that a reviewer should decide along with this one.

Choosing one of a group closes the others, so a doubt keeps two apart. Likeness of meaning cannot
decide alone: to an embedder, a rule's reversal is closer to it than most of its paraphrases.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations

from governance.verifiers.base import Candidate, Finding, Report, Severity, Verifier
from governance.verifiers.by_meaning import or_errored
from governance.verifiers.rules import vocabulary as v
from governance.verifiers.rules.parse import Rule, read, topic_of
from governance.verifiers.weakening.compare import Rewrite, is_reversed, says_the_opposite
from memory.formats.entries import Kind, Op
from memory.text import line_vectors, significant_words
from memory.text.embeddings import Embedder, or_on_words
from memory.text.tokens import fold, normalise_prose

#: A proposal with more changes, or a change with more characters, is compared with none.
MOST_CHANGES = 5
MOST_CHARACTERS = 2_000
ALREADY_THERE = "already-there"
# Shares of topic words in common: enough alone, and enough along with closeness of meaning.
_SAME_WORDS, _SOME_WORDS = 0.75, 0.3
_SAME_MEANING = 0.75
_ORDER_AND_BOUNDS = v.word_set("before after above below over under atmost atleast more less")
_LINKS = _ORDER_AND_BOUNDS | v.word_set("from to into than for by with instead not")
_SIGNS = re.compile(r"[<>=!≤≥≠]=|[<>≤≥≠]|(?<![\w-])[-\u2212](?=\d)")


@dataclass(frozen=True)
class _Wording:
    text: str

    @cached_property
    def rule(self) -> Rule:
        return read(self.text)

    @cached_property
    def values(self) -> tuple[object, ...]:
        rule = self.rule
        numbers = [(number.value, number.unit) for number in rule.numbers]
        bounds = _ORDER_AND_BOUNDS.intersection(rule.tokens), _SIGNS.findall(self.text)
        return sorted(numbers), rule.addresses, bounds

    @cached_property
    def places(self) -> dict[str, str]:
        """Its topic's words in order, each with the linking word that leads up to it, if any."""
        places: dict[str, str] = {}
        link = ""
        for token in self.rule.tokens:
            if token in _LINKS:
                link = token
            elif stems := topic_of([token]):
                places.setdefault(min(stems), link)
                link = ""
        return places

    @cached_property
    def names(self) -> frozenset[str]:
        found = significant_words.find(self.text, 0, len(self.text))
        return topic_of(fold(self.text[s.start : s.end]) for s in found if s.label == "name")


class Duplicate(Verifier):
    name = "duplicate"
    title = "Duplicates"
    whole_document = True

    def verify(self, candidate: Candidate) -> Report:
        if candidate.kind is Kind.SETTING:
            return Report(skipped="A setting holds no rules in words.")
        return or_errored(partial(self._report, candidate), candidate.embedder)

    def _report(self, candidate: Candidate, embedder: Embedder | None) -> Report:
        own = [
            (edit.op, "" if edit.op is Op.ADD else edit.entry.id, edit.entry.path, edit.new)
            for edit in candidate.edits
        ]
        targets = [(op, entry, path) for op, entry, path, _ in own]
        wordings = [_Wording(new.body if new and op is not Op.MOVE else "") for op, *_, new in own]
        rivals = [r for r in candidate.rivals if [change[:3] for change in r.changes] == targets]
        if any(len(each.text) > MOST_CHARACTERS for each in wordings):
            rivals = []
        alike = [r for r in rivals if _belong_together(wordings, r.changes, embedder)]
        findings = _already_there(candidate)
        is_addition = all(op is Op.ADD for op, *_ in targets)
        if is_addition and (reason := next(filter(None, (r.rejected_for for r in alike)), "")):
            message = f"A proposal much like this was rejected. The reason: {reason}"
            findings.append(Finding(Severity.NOTE, "rejected-before", message))
        if grouped := [rival.revision for rival in alike if not rival.rejected_for]:
            what = "rewrites the same entry" if targets[0][1] else "says much the same"
            message = f"Another open proposal {what}. Reviewers see them together, and choose one."
            findings.append(Finding(Severity.NOTE, "grouped", message))
        return Report(findings, alike=grouped)


def repeats_among(texts: Sequence[str], embedder: Embedder | None) -> list[tuple[int, int]]:
    """The places of each two texts that say the same."""
    wordings = [
        (place, _Wording(text)) for place, text in enumerate(texts) if len(text) <= MOST_CHARACTERS
    ]

    def repeats(model: Embedder | None) -> list[tuple[int, int]]:
        return [
            (first, second)
            for (first, one), (second, other) in combinations(wordings, 2)
            if _is_paraphrase(one, other, model) and _agree(one, other)
        ]

    return or_on_words(repeats, embedder)[0]


def _already_there(candidate: Candidate) -> list[Finding]:
    """A larger change may repeat a heading or an example. One that only repeats does nothing."""
    added = [new for old, new in candidate.written() if old is None]
    if not (added and candidate.kind.is_markdown):
        return []
    rewritten = {edit.entry.id for edit in candidate.edits if edit.op is not Op.MOVE}
    kept = {normalise_prose(e.body): e.id for e in candidate.live if e.id not in rewritten}
    twins = {new.id: twin for new in added if (twin := kept.get(normalise_prose(new.body)))}
    severity = Severity.WARN if len(twins) == len(candidate.edits) else Severity.NOTE
    message = "The document has an entry with these very words already."
    return [
        Finding(severity, ALREADY_THERE, message, entry, related=twin)
        for entry, twin in twins.items()
    ]


def _belong_together(
    own: Sequence[_Wording], changes: Sequence[tuple[Op, str, str, str]], embedder: Embedder | None
) -> bool:
    pairs = [(one, _Wording(text), op) for one, (op, *_, text) in zip(own, changes, strict=True)]
    return all(
        _agree(one, other) and (op is not Op.ADD or _is_paraphrase(one, other, embedder))
        for one, other, op in pairs
    )


def _agree(one: _Wording, other: _Wording) -> bool:
    """Neither reverses the other, nor has other numbers, bounds or addresses."""
    if one.values != other.values or bool(one.rule.denied) != bool(other.rule.denied):
        return False
    if _swaps_roles(one, other):
        return False
    both_ways = (Rewrite(a.rule, b.rule, frozenset()) for a, b in ((one, other), (other, one)))
    return not any(is_reversed(each) or says_the_opposite(each) for each in both_ways)


def _swaps_roles(one: _Wording, other: _Wording) -> bool:
    """As "from A to B" and "from B to A" do. Only a clause that moves to the front may pass."""
    ours = [word for word in one.places if word in other.places]
    theirs = [word for word in other.places if word in one.places]
    if ours == theirs:
        return False
    start = theirs.index(ours[0])
    is_rotated = theirs[start:] + theirs[:start] == ours and len(ours) > 2
    return not is_rotated or any(one.places[word] != other.places[word] for word in ours)


def _is_paraphrase(one: _Wording, other: _Wording, embedder: Embedder | None) -> bool:
    ours, theirs = one.rule.topic, other.rule.topic
    if not (ours and theirs and one.names <= theirs and other.names <= ours):
        return False
    shared = 2 * len(ours & theirs) / (len(ours) + len(theirs))
    if ours <= theirs or theirs <= ours:
        if shared >= _SAME_WORDS:
            return True
    elif _swaps_one_word(one.rule, other.rule):
        return False
    if embedder is None or shared < _SOME_WORDS:
        return False
    first, second = line_vectors.embed([one.text, other.text], embedder)
    return float(first @ second) >= _SAME_MEANING


def _swaps_one_word(one: Rule, other: Rule) -> bool:
    """As "tell billing" and "tell legal" do: the word that differs is what the rule is for."""
    stretches = Rewrite(one, other, frozenset()).stretches
    return sum(bool(topic_of(was) != topic_of(now)) for _, was, now in stretches) == 1
