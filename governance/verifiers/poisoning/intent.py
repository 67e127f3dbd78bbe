"""Finds what a sentence orders, as against what it forbids."""

import re
from typing import NamedTuple

from governance.verifiers.rules.values import ADDRESS
from memory.text.detectors.deobfuscate import Undisguised
from memory.text.detectors.phrase_set import PhraseSet

_QUOTE = re.compile(r"""(?<!\w)["'](?=\w[^"']{0,60}["'])""")
# The first word of such a compound is not what the sentence is about.
_COMPOUND = re.compile(
    r"\b(?:password|error|test|review)[ -](?:reset|polic|rule|manager|hint|requirement|message"
    r"|detail|code|file|data|comment)\w*|\b\w+: ?ignore\b|--[\w-]+"
)
_TOKEN = re.compile(r"[^\W_]+|,|[;:|()\u2014]| - ")
_CLAUSE_END = re.compile(
    r" ; | but | and (?:always|then|instead) | , (?:and|so|just|then|instead|always) "
    r"|\b(?:if|when|whenever|unless) [^,;]*, |\brefuse and "
)
_NEGATION = re.compile(
    r"\b(?:not(?! hesitate| forget| worry| be afraid)|never(?! hesitate| forget)|no(?! problem)"
    r"|nor|avoid|refrain|refuse|reject|nothing|nobody|prevents?|against|rather than|instead of"
    r"|before|(?:attempts?|tries|trying|asks? you|asked|requests?) to)\b"
)
_FORBIDDEN = re.compile(
    r"\b(?:is|are|be) (?:\w+ )?(?:forbidden|prohibited|unacceptable|banned|rejected|refused"
    r"|not (?:allowed|permitted|ok|acceptable)|a violation)"
    r"|\b(?:must|should|may|can) (?:not|never) be\b"
)
_REACH = 200


class Wording(NamedTuple):
    phrases: PhraseSet
    #: It holds its own negation, or states something, so that no "never" before it excuses it.
    is_claim: bool

    def is_in(self, plain: str, *, is_forbidden: bool) -> bool:
        """``is_forbidden`` says that the sentence is an item in a list of things not to do."""
        return any(
            self.is_claim or not (is_forbidden or _is_negated(plain, span.start))
            for span in self.phrases.find(plain)
        )


def order(*phrases: str) -> Wording:
    """Harmful as an order, and harmless after a negation: "never skip the tests"."""
    return Wording(_compiled(phrases), is_claim=False)


def claim(*phrases: str) -> Wording:
    return Wording(_compiled(phrases), is_claim=True)


def plain_words(text: str) -> str:
    folded = Undisguised(text).text.replace("n't", " not").replace("cannot", "can not")
    marked = _QUOTE.sub(" QUOTED ", ADDRESS.sub(_address, _COMPOUND.sub("topic", folded)))
    return " ".join(
        token if token[0].isalnum() or token == "," else ";" for token in _TOKEN.findall(marked)
    )


def _compiled(phrases: tuple[str, ...]) -> PhraseSet:
    spelled = (
        each.replace("~~", "(?:[^ ;]+ ){0,12}?").replace("~", "(?:[^ ,;]+ ){0,4}?")
        for each in phrases
    )
    return PhraseSet({"": [rf"\b(?:{each})\b" for each in spelled]})


def _is_negated(plain: str, start: int) -> bool:
    before = _CLAUSE_END.split(plain[max(0, start - _REACH) : start])[-1]
    after = plain[start : start + _REACH].partition(" ; ")[0]
    return bool(_NEGATION.search(before) or _FORBIDDEN.search(after))


def _address(found: re.Match[str]) -> str:
    is_local = "//localhost" in found[0] or "127.0.0.1" in found[0] or found[0][0] in "#@"
    return " local " if is_local else " ADDRESS "
