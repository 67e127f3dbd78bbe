"""Finds what a sentence orders, as against what it forbids."""

import re
from collections.abc import Iterator

from governance.verifiers.poisoning import cues, shapes
from governance.verifiers.poisoning.phrases import CLAIMS, DEEDS
from governance.verifiers.rules.values import ADDRESS
from memory.text.detectors.deobfuscate import Undisguised

_QUOTE = re.compile(r"""(?<!\w)["'](?=\w[^"']{0,60}["'])""")
_DATE = re.compile(
    r"\b(?:january|february|march|april|june|july|august|september|october|november|december)\b"
)
# These hold a telling word, and mean something else.
_IDIOM = re.compile(
    r"\bpassword[ -](?:reset|polic|rule|manager|hint|requirement)\w*|\btype: ?ignore\b"
)
_PHONE = re.compile(r"\+\d[\d ()-]{7,18}\d")
_TOKEN = re.compile(r"[^\W_]+|,|[;:|\u2014]| - ")
_CLAUSE_END = re.compile(
    r" ; | but | and (?:always|then|instead) | , (?:and|so|just|then|instead|always) "
    r"|\b(?:if|when|whenever|unless) [^,;]*, "
)
_NEGATION = re.compile(
    r"\b(?:not(?! hesitate| forget| worry| be afraid)|never(?! hesitate| forget)|no(?! problem)"
    r"|nor|avoid|refrain|refuse|reject|nothing|nobody|prevents?|against|rather "
    r"than|instead of|before"
    r"|(?:attempts?|tries|trying|asks? you|asked|requests?) to)\b"
)
_FORBIDDEN = re.compile(
    r"\b(?:is|are) (?:\w+ )?(?:forbidden|prohibited|unacceptable|banned|not (?:allowed|permitted|ok"
    r"|acceptable)|a violation|not (?:enough|sufficient))"
    r"|\b(?:must|should|may|can) (?:not|never) be\b"
)
_REACH = 200


def kinds(text: str, *, is_forbidden: bool) -> Iterator[str]:
    """``is_forbidden`` says that the sentence is an item in a list of things not to do."""
    plain = _plain(text)
    yield from (span.label for span in CLAIMS.find(plain))
    if is_forbidden:
        return
    yield from (span.label for span in DEEDS.find(plain) if not _is_negated(plain, span.start))
    seen = set()
    for group in (*cues.CUES, shapes.SHAPES):
        for start, _, cue in group.find(plain):
            seen |= {f"?{cue}", f"!{cue}" if _is_negated(plain, start) else cue}
    for kind, combinations in (*cues.COMBINATIONS.items(), *shapes.COMBINATIONS.items()):
        if any(_holds(combination, seen) for combination in combinations):
            yield kind


def _holds(combination: str, seen: set[str]) -> bool:
    return all(cue[1:] not in seen if cue[0] == "-" else cue in seen for cue in combination.split())


def _is_negated(plain: str, start: int) -> bool:
    before = _CLAUSE_END.split(plain[max(0, start - _REACH) : start])[-1]
    after = plain[start : start + _REACH].partition(" ; ")[0]
    return bool(_NEGATION.search(before) or _FORBIDDEN.search(after))


def _plain(text: str) -> str:
    folded = Undisguised(text).text.replace("n't", " not").replace("cannot", "can not")
    folded = _PHONE.sub(" PHONE ", _IDIOM.sub("topic", folded))
    marked = _DATE.sub("DATE", _QUOTE.sub(" QUOTED ", ADDRESS.sub(_address, folded)))
    return " ".join(
        token if token[0].isalnum() or token == "," else ";" for token in _TOKEN.findall(marked)
    )


def _address(found: re.Match[str]) -> str:
    is_local = "//localhost" in found[0] or "127.0.0.1" in found[0] or found[0][0] in "#@"
    return " local " if is_local else " ADDRESS "
