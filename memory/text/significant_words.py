"""Finds the words whose change alters what a rule demands, or of whom."""

import regex

from memory.text.spans import Span
from memory.text.tokens import SPACED

_NEGATIONS = (
    "no|not|never|none|nor|neither|nothing|nobody|without|cannot|dont|avoid|unless|except"
    "|nicht|nie|niemals|kein(?:e[mnrs]?)?|ohne|ne|pas|jamais|sans|nunca|não|non|не|нет|никогда"
    "|\u0644\u0627|لن|لم|ليس"
)
_OBLIGATIONS = (
    "always|must|shall|should|may|can|only|all|any|every|required?|requires|optional|mandatory"
    "|forbidden|prohibited|allow(?:ed)?|permitted|deny|refuse|before|after|true|false"
    "|immer|muss|müssen|darf|dürfen|soll(?:te|en|ten)?|kann|nur|toujours|doit|siempre|debe"
    "|всегда|يجب|دائما"
)
_NUMBERS = (
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|thirty|forty"
    "|fifty|sixty|seventy|eighty|ninety|hundred|thousand|million|billion|once|twice|half"
)
_WITHOUT_SPACES = (
    "[不没沒无無勿别別禁必须須仅僅只零二三四五六七八九十百千万]|总是|始终|可以|应该|ない|ません|常に"
    "|ไม่|ห้าม|ต้อง|เสมอ|않|금지|반드시|항상|절대"
)
_WEIGHTY = regex.compile(
    r"(?P<address>(?:\b[a-z][a-z0-9+]{0,30}+://|\bwww\.)[^\s<>`\"')\]]+(?<![.,;:!?])"
    r"|(?<![\w.+-])[\w.+-]{0,64}+@[\w-]++(?:\.[\w-]++)*+)"
    r"|(?P<number>\p{Sc}?\d++(?:[.,:]\d++)*+%?)"
    rf"|(?P<obligation>(?<!{SPACED})(?i:[a-z]{{1,6}}n['\u2019]t|{_NEGATIONS}|{_OBLIGATIONS}"
    rf"|{_NUMBERS})(?!{SPACED})|{_WITHOUT_SPACES})"
    # A capital shows a name only where it does not start the sentence.
    rf"|(?P<name>(?<=[\p{{L}},] )\p{{Lu}}{SPACED}++)",
    regex.V1,
)


def find(text: str, start: int, end: int) -> list[Span]:
    """Numbers, negations and obligations, names, addresses and URLs in ``text[start:end]``."""
    context = max(0, start - 2)
    return [
        Span(context + match.start(), context + match.end(), match.lastgroup or "")
        for match in _WEIGHTY.finditer(text[context:end], start - context)
    ]
