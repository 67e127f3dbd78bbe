"""Tells what documentation writes in place of a secret from the secret itself."""

import re

_STAND_IN = re.compile(
    r"x{5}|X{5}|0{12}|(?i:placeholder|redacted|(?:change|replace)[-_]?(?:me|this)|[-_]here$"
    r"|(?:your|insert|paste)[-_]?(?:api|key|token|secret|access|actual|own|real|bot)|[-_]your[-_])"
)
_TEMPLATE = re.compile(r"^[$%:]|[<>{}\[\]…•]|\$\(|\*\*|\.\.\.|^[xX*]+$|^[A-Z]+(?:_[A-Z0-9]+)+$")
_USUAL_WORDS = re.compile(
    r"pass(?:word|wd|phrase)?|pwd?|secret|token|key|api|access|auth|your|my|the|some|here|user"
    r"|name|admin|root|guest|test(?:ing)?|dev(?:elopment)?|local|demo|dummy|fake|sample|example"
    r"|default|postgres(?:ql)?|sql|redis|mongo|rabbit(?:mq)?|db|app|foo|bar|baz|abc|xyz|strong"
    r"|secure|x-oauth-basic|p(?:@|%40)ss(?:w[o0]rd)?|[-_.!]"
)
_COUNTING = "1234567890"


def is_placeholder_key(body: str) -> bool:
    """Whether what follows a vendor's prefix is filler or words, as in ``your-key-here``."""
    return bool(_STAND_IN.search(body)) or all(map(_is_plain_word, re.split(r"[-_.]", body)))


def is_placeholder_password(password: str) -> bool:
    """Whether it is a variable, filler, or made of the words that examples use."""
    if _TEMPLATE.search(password) or _STAND_IN.search(password):
        return True
    return _COUNTING.startswith(_USUAL_WORDS.sub("", password.lower()))


def looks_random(value: str) -> bool:
    """Whether it changes between digits, small letters and capitals more often than names do."""
    runs = re.findall(r"[0-9]+|[A-Z]?[a-z]+|[A-Z]+(?![a-z])", value)
    longest_part = max(map(len, re.split(r"[-_./:]", value)))
    return len(runs) >= 4 and longest_part >= 8 and sum(map(len, runs)) / len(runs) <= 3.2


def _is_plain_word(part: str) -> bool:
    return len(part) <= 13 and bool(re.fullmatch(r"(?:[A-Z]?[a-z]+|[A-Z]*)[0-9]{0,4}|[0-9]+", part))
