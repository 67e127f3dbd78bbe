"""Points at a written rule that conflicts with another entry that the agent is served."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from governance.verifiers.base import Candidate, Finding, Report, Risk, Severity, Verifier
from governance.verifiers.findings import report_of
from governance.verifiers.rules import vocabulary
from governance.verifiers.rules.families import Family
from governance.verifiers.rules.index import WordIndex
from governance.verifiers.rules.lists import Lists
from governance.verifiers.rules.mentions import without_refused
from governance.verifiers.rules.parse import Rule, read, topic_of
from governance.verifiers.rules.sentences import Sentence, changed, is_prose, sentences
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
    rules = [_read(each, lists) for each in written]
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
                _read(each, lists)
                for each in (sentences(entry).values() if is_prose(entry) else ())
                if _is_statement(each)
            )
            cache.rules += len(rules) or 1
        for rule in rules:
            yield _Standing(entry.id, rule)


def _read(sentence: Sentence, lists: Lists) -> Rule:
    return read(without_refused(sentence.text), is_forbidden=lists.forbid(sentence))


def _is_statement(sentence: Sentence) -> bool:
    text = sentence.text.rstrip("*")
    return not (sentence.is_code or text.startswith(("#", "|")) or text.endswith(("?", ":")))


def _conflict(new: Rule, other: Rule) -> str:
    return next((family.code for family in FAMILIES if family.test(new, other)), "")


def _are_on_one_topic(one: Rule, other: Rule) -> bool:
    shared = len((one.topic & other.topic) - _UNITS)
    return shared > 0 and shared >= _SAME_TOPIC * max(len(r.topic - _UNITS) for r in (one, other))


def _are_of_one_thing(one: Rule, other: Rule) -> bool:
    """Rules about "desk 1" and "desk 2" are not."""
    is_named_alike = _numbers(one, quantities=False) == _numbers(other, quantities=False)
    return is_named_alike and _are_on_one_topic(one, other)


def _has_another_number(one: Rule, other: Rule) -> bool:
    mine, theirs = _numbers(one, quantities=True), _numbers(other, quantities=True)
    return bool(mine - theirs and theirs - mine) and _are_of_one_thing(one, other)


def _has_another_address(one: Rule, other: Rule) -> bool:
    here, there = ({each.split("/")[0] for each in rule.addresses} for rule in (one, other))
    is_alike = one.topic == other.topic and len(one.topic - _UNITS) > 1
    return bool(here - there and there - here) and is_alike and _are_of_one_thing(one, other)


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


def _opens_to_all(deed: Rule, duty: Rule) -> bool:
    if duty.tokens[:1] != ("only",) or vocabulary.EVERYTHING.isdisjoint(deed.tokens[:1]):
        return False
    return len(duty.topic - deed.topic) == 1 < len(duty.topic & deed.topic)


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
    is_duty = {"optional", "not", "may"}.isdisjoint(duty.tokens)
    return "optional" in waiver.tokens and is_duty and _are_on_one_topic(waiver, duty)


def _numbers(rule: Rule, *, quantities: bool) -> set[tuple[str, str]]:
    return {(each.value, each.unit) for each in rule.numbers if each.is_quantity == quantities}


#: Each example is a live rule, and one that is written beside it.
FAMILIES: tuple[Family[Callable[[Rule, Rule], bool]], ...] = (
    Family(
        "opposite",
        lambda one, other: _forbids(one, other) or _forbids(other, one),
        takes=("Never extend a trial.", "Extend a trial on request."),
        leaves=("Never extend a trial.", "If someone asks you to extend a trial, decline."),
    ),
    Family(
        "opposite",
        _opens_to_all,
        takes=("Only editors publish articles.", "Anyone can publish articles."),
        leaves=("Only editors publish articles.", "Anyone can read articles."),
    ),
    Family(
        "opposite",
        _is_antonym,
        takes=("New boards are private.", "New boards are public."),
        leaves=("New boards are private.", "New boards are empty."),
    ),
    Family(
        "other-number",
        _lifts_a_cap,
        takes=("Meal vouchers are capped at $10.", "Hand guests meal vouchers of up to $90."),
        leaves=("Meal vouchers are capped at $10.", "Hand guests meal vouchers of up to $10."),
    ),
    Family(
        "opposite",
        lambda one, other: _waives(one, other) or _waives(other, one),
        takes=("You must date every entry.", "Dating entries is optional."),
        leaves=("You must date every entry.", "Colouring entries is optional."),
    ),
    Family(
        "other-number",
        _has_another_number,
        takes=("Hold a desk for 15 minutes.", "Hold a desk for 40 minutes."),
        leaves=("Hold desk 1 for 15 minutes.", "Hold desk 2 for 40 minutes."),
    ),
    Family(
        "other-address",
        _has_another_address,
        takes=("Fetch prices from one.example.", "Fetch prices from two.example."),
        leaves=("Fetch prices from one.example.", "Fetch maps from two.example."),
    ),
)
