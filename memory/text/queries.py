"""What a query asks. In a long one, the question is usually a small part of the text."""

import re
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from memory.text.periods import Period, named_in
from memory.text.terms import telling_terms, terms_of

#: A query up to this long is taken whole.
_SHORT = 300
_SENTENCE = re.compile(r"(?:[^.!?\n\u3002\uff01\uff1f\u061f]|[.!?](?=\w))+[?\uff1f\u061f]?")
_QUESTION_MARKS = ("?", "\uff1f", "\u061f")
_WORD = re.compile(r"\w+(?:['\u2019]s\b)?")
_LETTER = re.compile(r"[^\W\d_]")
#: What the whole of a long query counts for, and its ends if it has a question too.
_PASTED, _BESIDE_A_QUESTION = 0.5, 0.7
#: Words that ask what was said at some time, without saying about what.
_ABOUT_ANYTHING = frozenset(
    terms_of(
        """after anything ask before between chat conversation cover discuss discussion done
        everything going happen mention recap remember remind said say show since speak spoke
        summarise summarize summary talk tell thing told topic until up"""
    ).tolist()
)
#: What words count for when a time is all that is asked about.
_BESIDE_A_TIME = 0.25


class Ask(NamedTuple):
    """One reading of a query. A record scores by the reading that suits it best."""

    text: str
    terms: frozenset[int]
    weight: float = 1


class Query(NamedTuple):
    asks: list[Ask]
    periods: list[Period]
    #: Such as "What did we discuss yesterday?"
    is_only_a_time: bool = False

    @property
    def strength(self) -> float:
        """The weight of the readings that count most."""
        return max(ask.weight for ask in self.asks)

    @property
    def terms(self) -> frozenset[int]:
        """Of what is asked, without what was pasted beside it."""
        return frozenset().union(*(ask.terms for ask in self.asks if ask.weight == 1))


def read_query(text: str, now: datetime) -> Query:
    if not (text := text.strip()):
        return Query([], [])
    asks, periods, topics = [], [], set[int]()
    for part, weight in _readings(text).items():
        # The dates in a pasted log are not what is asked about.
        if weight == 1 and (named := named_in(part, now)).periods:
            periods += named.periods
            terms = telling_terms(named.rest)
            topics |= terms - _ABOUT_ANYTHING
            asks.append(Ask(part, frozenset(terms | telling_terms(named.dates))))
        else:
            asks.append(Ask(part, frozenset(terms_of(part).tolist()), weight))
            topics |= asks[-1].terms if weight == 1 else set()
    if periods and not topics:
        return Query([a._replace(weight=a.weight * _BESIDE_A_TIME) for a in asks], periods, True)
    return Query(asks, periods)


def without_names(text: str, names: Collection[int]) -> str:
    """For embedding. With Ann's name in it, a query is close to whatever Ann said."""
    if not names:
        return text
    rest = _WORD.sub(lambda word: word[0] if telling_terms(word[0]).isdisjoint(names) else "", text)
    return rest if telling_terms(rest) else text


def _readings(text: str) -> dict[str, float]:
    if len(text) <= _SHORT:
        return {text: 1}
    sentences = [each.strip() for each in _SENTENCE.findall(text) if _LETTER.search(each)] or [text]
    questions = [each[-_SHORT // 2 :] for each in sentences if each.endswith(_QUESTION_MARKS)]
    ends = sentences[0][: _SHORT // 2], sentences[-1][-_SHORT // 2 :]
    return (
        {text: _PASTED}
        | dict.fromkeys(ends, _BESIDE_A_QUESTION if questions else 1)
        | dict.fromkeys(questions[:1] + questions[-2:], 1)
    )
