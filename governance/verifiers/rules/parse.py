"""Reads a sentence as a rule: which of its words are asked for, and which are denied.

There is no grammar here. A negation reaches to the end of its clause, which is right often enough,
and is wrong in the same way for two wordings that are compared.
"""

import re
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import Stemmer

from governance.verifiers.rules import values
from governance.verifiers.rules import vocabulary as v
from memory.text.tokens import fold, words

_MARKERS = (
    v.NEGATIONS | v.VERDICTS | v.DUTIES | v.HEDGES | v.PERMISSIONS | v.EXCEPTIONS | v.CONDITIONS
)
_EMPTY = _MARKERS | v.FILLERS | v.EVERYTHING | {",", ";", "avoid"}
_BEFORE_A_VERB = v.NEGATIONS | v.DUTIES | v.PERMISSIONS | {"", ",", "and", "or", "to", "should"}
_STARTS_AFRESH = (
    v.NEGATIONS
    | v.REFUSALS
    | {"and", "so", "then", "just", "instead", "use", "prefer", "it", "they", "you", "which", "as"}
)
_GUARDS_A_BAN = frozenset({"without", "unless", "until", "before", "except"})
_GUARDS_A_DEED = frozenset(
    {"only", "before", "after", "once", "if", "when", "first", "atmost"}
    | {"require", "requires", "required", "need", "needs"}
)


def _any_of(phrases: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))


_PHRASE = re.compile(rf"\b(?:{_any_of(v.PHRASES)})\b")
_UNSPACED_PHRASE = re.compile(_any_of(v.UNSPACED_PHRASES))
_LIST_MARKER = re.compile(r"^(?:(?:[-*+>#]+|\d{1,9}[.)]) )+")
_TOKEN = re.compile(r"[^\W_]+|[,;:()|\u2014\u2013\u3001]| --? ")
_BAN = re.compile(
    rf"\b(?:never|{'|'.join(v.VERDICTS)}|(?:must|should|may|you|we|be) not)\b"
    rf"|(?:^|[,;] |\b(?:and|but|please|always|must) )(?:do not|not|no|{'|'.join(v.REFUSALS)})\b"
    r"|[^ -~] not "
)
_local = threading.local()


@dataclass(frozen=True, slots=True)
class Rule:
    #: Its words in order, with "," for a pause and ";" for the end of a clause.
    tokens: tuple[str, ...]
    asked: frozenset[str]
    denied: frozenset[str]
    topic: frozenset[str]
    negations: int
    #: Forbids something, as against merely saying that something is not so.
    is_ban: bool
    #: Allows something on a condition, as both "never without" and "only with" do.
    is_guarded: bool
    numbers: tuple[values.Number, ...]
    addresses: frozenset[str]


def read(text: str, *, is_forbidden: bool = False) -> Rule:
    """``is_forbidden`` says that the sentence is an item in a list of things not to do."""
    plain = " ".join(fold(text).replace("*", "").replace("\u2019", "'").split())
    plain, addresses = values.without_addresses(_LIST_MARKER.sub("", plain))
    plain = _PHRASE.sub(lambda found: v.PHRASES[found[0]], plain).replace("n't", " not")
    if not plain.isascii():
        plain = _UNSPACED_PHRASE.sub(lambda found: f" {v.UNSPACED_PHRASES[found[0]]} ", plain)
    tokens = tuple(_tokens(plain))
    if is_forbidden and not {"avoid", *v.NEGATIONS}.intersection(tokens[:3]):
        tokens = ("never", *tokens)
    asked: set[str] = set()
    denied: set[str] = set()
    negations = 0
    for clause in _clauses(tokens):
        negations += _sort_words(clause, asked, denied)
    guards = _GUARDS_A_BAN if v.NEGATIONS.intersection(tokens) else _GUARDS_A_DEED
    return Rule(
        tokens,
        topic_of(asked),
        topic_of(denied),
        topic_of(asked | denied),
        negations,
        bool(_BAN.search(" ".join(tokens))),
        not guards.isdisjoint(tokens),
        values.numbers(plain),
        addresses,
    )


def topic_of(tokens: Iterable[str]) -> frozenset[str]:
    """The stems of the words that say what a rule is about."""
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english", 0)  # one is not safe to share
    telling = [
        v.SYNONYMS.get(token.removesuffix("s"), token)
        for token in tokens
        if token not in _EMPTY and token not in v.NUMBER_WORDS and not token[0].isdigit()
    ]
    return frozenset(_local.stemmer.stemWords(telling))


def _tokens(plain: str) -> Iterator[str]:
    for token in _TOKEN.findall(plain):
        if not token[0].isalnum():
            yield "," if token in ",\u3001" else ";"
        elif token.isascii():
            yield token
        else:
            yield from words(token)


def _clauses(tokens: tuple[str, ...]) -> Iterator[list[str]]:
    clause: list[str] = []
    for token, following in zip(tokens, (*tokens[1:], ""), strict=False):
        ends_condition = bool(clause) and clause[0] in v.CONDITIONS
        if clause in (["never"], ["do", "not"], ["avoid"]) and token == ";":
            continue  # "Never: ..." reaches past its colon
        if (
            token in (";", "but", "because", "since")
            or (token == "," and (ends_condition or following in _STARTS_AFRESH))
            or (token == "and" and following in ("always", "never", "do", "avoid"))
        ):
            yield clause
            clause = []
        else:
            clause.append(token)
    yield clause


def _sort_words(clause: list[str], asked: set[str], denied: set[str]) -> int:
    """Put each word on its side, and count the negations."""
    joined = f" {' '.join(clause)} "
    keeps_out = " out of " in joined and bool({"keep", "stay", "leave"}.intersection(clause))
    is_denied = keeps_out or not v.VERDICTS.isdisjoint(clause)
    negations = int(is_denied)
    is_denied = is_denied or " not be " in joined or " never be " in joined
    prefers = "prefer" in clause or "favor" in clause
    for previous, token in zip(("", *clause), clause, strict=False):
        if token in v.NEGATIONS or (prefers and token == "over"):
            is_denied, negations = True, negations + 1
        elif token == "without" or (token in v.REFUSALS and previous in _BEFORE_A_VERB):
            is_denied, negations = not is_denied, negations + 1
        elif token == "always" or token in v.EXCEPTIONS or token == "until":
            is_denied = False
        else:
            (denied if is_denied else asked).add(token)
    return negations
