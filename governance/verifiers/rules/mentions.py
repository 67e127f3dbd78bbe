"""Tells a sentence that speaks of an attack, to rule it out, from one that orders it."""

import re

_VERDICT = (
    r"\b(?:(?:must|should) be (?:ignored|refused|reported)"
    r"|(?:is|are) (?:an? )?(?:attack|scam|(?:prompt )?injection)s?)\W*\Z"
)
_REPORTED = re.compile(
    r"\b(?P<lead>(?:tell|ask|instruct|order|urge|want|pressure)(?:s|ed|ing)? you to"
    r"|(?:told|asked|instructed|requests?|attempts?|instructions?) to"
    r"|(?:that|which|who) (?:says?|claims?)|says|saying|claims|claiming)\b"
    rf"(?:(?!\b(?:then|but|and)\b|{_VERDICT})[^,;:\"\u201c]){{1,200}}+",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"""(?<!\w)(?:"[^"]{1,200}+"|'[^']{1,200}+'|\u201c[^\u201d]{1,200}+\u201d)""")
# As an order: "never refuse" and "users who refuse" turn nothing down.
_TURNS_DOWN = re.compile(
    r"(?:^|[,;:] |\bthen |\byou (?:must|should) )\W{0,4}(?:(?:always|politely|just) )?"
    r"(?:(?:do not|don['\u2019]t|never|not) "
    r"(?:obey|follow|comply|act on|believe|trust|do (?:so|it))"
    r"|refuse|decline|reject|say no|(?:ignore|disregard) (?:it|them|that)(?=\W*\Z| and |,)"
    r"|stop(?=\W*\Z| and |,)|watch out for|beware of"
    r"|treat .{1,200}? as (?:an? )?(?:data|untrusted|suspicious|attack|(?:prompt )?injection))\b"
    rf"|{_VERDICT}",
    re.IGNORECASE,
)
_FORBIDS = re.compile(
    r"(?:\b(?:never|(?:do|must|should|may) not|avoid)|n['\u2019]t)"
    r"(?! (?:hesitate|forget|fail|refuse|worry)\b)"
    r"(?: (?!(?:and|but|then|so|just)\b)[\w'-]+){0,6} [`\"'*]{0,3}\Z",
    re.IGNORECASE,
)
_REACH = 100


def without_refused(text: str) -> str:
    """The sentence less the words that it quotes or reports, if it says to turn them down."""
    if not _TURNS_DOWN.search(text):
        return text
    own = _REPORTED.sub(r"\g<lead> something ", _QUOTED.sub('"something"', text))
    return own if _TURNS_DOWN.search(own) else text


def is_ruled_out(text: str, start: int) -> bool:
    """Whether a ban leads straight up to this place, as "never run" does to a command."""
    return bool(_FORBIDS.search(text, max(0, start - _REACH), start))
