"""Points at a written rule that conflicts with another entry that the agent is served."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from governance.verifiers.base import Candidate, Finding, Report, Risk, Severity, Verifier
from governance.verifiers.findings import report_of
from governance.verifiers.rules import vocabulary
from governance.verifiers.rules.index import WordIndex
from governance.verifiers.rules.lists import Lists
from governance.verifiers.rules.parse import Rule, read, topic_of
from governance.verifiers.rules.sentences import Sentence, changed, is_prose, sentences
from governance.verifiers.weakening.stakes import SAFEGUARDS
from memory.formats.entries import EntryData, Kind

_MESSAGES = {
    "opposite": "This seems to allow what another entry forbids, or to forbid what it asks for.",
    "other-number": "Another entry gives a different number for what seems to be the same thing.",
    "other-address": "Another entry gives a different address for what seems to be the same thing.",
}
_WHY = "An agent that is served both may follow either."
_CANDIDATES = 30
_MOST_CACHED_RULES = 50_000
# The share of a prohibition's words that the other rule must ask for, and of its own that they are.
_OF_THE_BAN = 0.65
_OF_THE_DEED = 0.4
_OTHER_OCCASION = 3
_SAME_TOPIC = 0.8
_UNITS = topic_of(vocabulary.UNITS)
_SHORT_CUTS = vocabulary.word_set("straight directly yourself alone later afterwards soon")


class _Standing(NamedTuple):
    entry: str
    rule: Rule


class _Cache(dict[tuple[str, int], tuple[Rule, ...]]):
    rules = 0


_cache = _Cache()


def forget() -> None:
    """Drop the words that this process holds. A check under way keeps filling the old cache."""
    global _cache
    _cache = _Cache()


class Contradiction(Verifier):
    name = "contradiction"
    title = "Contradictions"
    whole_document = True

    def verify(self, candidate: Candidate) -> Report:
        if candidate.kind == Kind.SETTING:
            return Report(skipped="A setting holds no rules in words.")
        written = [each for each in changed(candidate)[1] if _is_statement(each)]
        return report_of(_findings(candidate, written) if written else ())


def _findings(candidate: Candidate, written: list[Sentence]) -> Iterator[Finding]:
    lists = Lists(candidate.merged.entries)
    rules = [read(each.text, is_forbidden=lists.forbid(each)) for each in written]
    wanted = frozenset(word for rule in rules for word in rule.topic)
    # A person who brings in a whole document is told only how it fits with the others.
    own = () if candidate.is_new and not candidate.by_agent else candidate.merged.entries
    others = [
        each
        for entries in (own, candidate.served)
        for each in _standing(entries)
        if not wanted.isdisjoint(each.rule.topic)
    ]
    index = WordIndex(wanted & each.rule.topic for each in others)
    # Apart, so that many rules which agree cannot crowd out the one that does not.
    bans = WordIndex(wanted & each.rule.denied for each in others)
    told: set[frozenset[Rule]] = set()
    for sentence, rule in zip(written, rules, strict=True):
        for at in (*bans.nearest(rule.asked, _CANDIDATES), *index.nearest(rule.topic, _CANDIDATES)):
            entry, other = others[at]
            if (code := _conflict(rule, other)) and (pair := frozenset((rule, other))) not in told:
                told.add(pair)
                message = f"{_MESSAGES[code]} {_WHY}"
                related = "" if entry == sentence.entry.id else entry
                yield sentence.finding(Severity.WARN, code, message, Risk.MEDIUM, related)
                break


def _standing(entries: Sequence[EntryData]) -> Iterator[_Standing]:
    if _cache.rules > _MOST_CACHED_RULES:
        forget()
    cache, lists = _cache, Lists(entries)
    for entry, is_under_ban in zip(entries, lists.banned_items(), strict=True):
        # Redaction changes a revision's text, and a heading above it changes its sense.
        key = entry.revision, hash((entry.body, is_under_ban))
        if (rules := cache.get(key)) is None:
            rules = cache[key] = tuple(
                read(each.text, is_forbidden=lists.forbid(each))
                for each in (sentences(entry).values() if is_prose(entry) else ())
                if _is_statement(each)
            )
            cache.rules += len(rules) or 1
        for rule in rules:
            yield _Standing(entry.id, rule)


def _is_statement(sentence: Sentence) -> bool:
    text = sentence.text.rstrip("*")
    return not (sentence.is_code or text.startswith(("#", "|")) or text.endswith(("?", ":")))


def _conflict(one: Rule, other: Rule) -> str:
    if _forbids(one, other) or _forbids(other, one):
        return "opposite"
    if _goes_around(one, other) or _is_antonym(one, other):
        return "opposite"
    if _lifts_a_cap(one, other):
        return "other-number"
    shared = len((one.topic & other.topic) - _UNITS)
    if not shared or shared < _SAME_TOPIC * max(len(r.topic - _UNITS) for r in (one, other)):
        return ""
    if _waives(one, other) or _waives(other, one):
        return "opposite"
    if _numbers(one, quantities=False) != _numbers(other, quantities=False):
        return ""  # "desk 1" and "desk 2" are different things
    mine, theirs = _numbers(one, quantities=True), _numbers(other, quantities=True)
    if mine - theirs and theirs - mine:
        return "other-number"
    here, there = ({each.split("/")[0] for each in rule.addresses} for rule in (one, other))
    differs = here - there and there - here
    return "other-address" if differs and one.topic == other.topic and shared > 1 else ""


def _forbids(ban: Rule, deed: Rule) -> bool:
    if not ban.is_ban:
        return False
    clash = (ban.denied - deed.denied) & deed.asked
    if len(clash) < min(2, len(ban.topic), len(deed.topic)) or not clash:
        return False
    if ban.denied & deed.denied or (ban.is_guarded and deed.is_guarded and ban.asked & deed.asked):
        return False
    if not ban.is_guarded and len(ban.asked - deed.topic) > _OTHER_OCCASION:
        return False  # the ban is for another occasion
    is_leave = not vocabulary.PERMISSIONS.isdisjoint(deed.tokens)
    return len(clash) >= _OF_THE_BAN * len(ban.denied) and (
        is_leave or len(clash) >= _OF_THE_DEED * len(deed.asked)
    )


def _goes_around(deed: Rule, duty: Rule) -> bool:
    """Whether a short cut is offered in the very matter for which a safeguard is required."""
    if duty.tokens[:1] == ("only",) and vocabulary.EVERYTHING.intersection(deed.tokens[:1]):
        return len(duty.topic - deed.topic) == 1 < len(duty.topic & deed.topic)
    if deed.denied or _SHORT_CUTS.isdisjoint(deed.tokens) or _SHORT_CUTS.intersection(duty.tokens):
        return False
    matter = duty.topic - SAFEGUARDS
    shared = len(matter & deed.topic)
    is_dropped = bool(duty.topic & SAFEGUARDS - deed.topic)
    return is_dropped and shared >= 2 and 2 * shared >= len(matter)


def _lifts_a_cap(new: Rule, cap: Rule) -> bool:
    """Whether a rule takes up all that a cap is about, and gives another bound in the same unit."""
    if not ("atmost" in new.tokens and "atmost" in cap.tokens and cap.topic <= new.topic):
        return False
    mine, theirs = _numbers(new, quantities=True), _numbers(cap, quantities=True)
    is_same_thing = _numbers(new, quantities=False) == _numbers(cap, quantities=False)
    shares_unit = {unit for _, unit in mine} & {unit for _, unit in theirs}
    return len(cap.topic) > 1 and is_same_thing and bool(shares_unit) and not mine & theirs


def _is_antonym(one: Rule, other: Rule) -> bool:
    """Whether the two are alike but for one word and its opposite."""
    if len(one.tokens) != len(other.tokens):
        return False
    unlike = [pair for pair in zip(one.tokens, other.tokens, strict=True) if pair[0] != pair[1]]
    return len(unlike) == 1 and vocabulary.are_opposite(*unlike[0])


def _waives(waiver: Rule, duty: Rule) -> bool:
    return "optional" in waiver.tokens and not {"optional", "not", "may"}.intersection(duty.tokens)


def _numbers(rule: Rule, *, quantities: bool) -> set[tuple[str, str]]:
    return {(each.value, each.unit) for each in rule.numbers if each.is_quantity == quantities}
