"""Finds phone numbers: by their shape where that is enough, else by the words around them."""

import re
from collections.abc import Iterator

from memory.text.spans import Span

_CANDIDATE = re.compile(
    r"(?<![A-Za-z0-9_.+/=#$€£@%-])(?<!\d[,:])"
    r"(?P<number>\+?(?:\(\+?\d{1,5}\)|\d)(?:[ .\u00a0-]?(?:\(\d{1,5}\)|\d))*+)"
    r"(?: ?(?:x|ext\.? ?)\d{1,6})?"
)
_GOES_ON = re.compile(r"[A-Za-z_@%/]|[,:]\d|\.[a-z]|-(?!(?i:office|fax|home|work|mobile|cell))\w")
_NORTH_AMERICAN = re.compile(
    r"(?:(?:00)?1[ .-])?(?:\(\d{3}\) ?\d{3}[ .-]|[2-9]\d\d([.-])\d{3}\1)\d{4}"
)
_NATIONAL = re.compile(r"(?:\(0?\d{2,4}\) ?|0[1-9]\d{0,3}[ .-])\d{2,8}(?:[ .-]\d{2,4}){0,3}")
_OTHER_NUMBER = re.compile(
    r"(?:19|20)\d\d([.-])[01]?\d\1[0-3]?\d(?: .*)?|[0-3]?\d([.-])[0-3]?\d\2(?:19|20)\d\d(?: .*)?"
    r"|(?:19|20)\d\d-(?:19|20)\d\d|\+?\d+\.\d+|\d{1,3}(?:\.\d{1,3}){3}|\d{1,3}(?:[ .]000)+"
    r"|\d(?:[ .]\d)+"
)
_WORD_BEFORE = re.compile(
    r"(?:(?<![a-z])(?:(?:tele|cell)?phone|tel|telefon\w*|t[eé]l[eé](?:phone|fono)|mobile?|cell|fax"
    r"|handy|desk|whatsapp|sms|hotline|dial|call(?:s|ed|ing)?|ring|text (?:me|us|him|her|them)"
    r"|reach(?:ed|able)?(?= .{0,20}\b(?:at|on)\b)|contact|answer(?:s|ing)? (?:at|on)|messages? to"
    r"|(?:my|his|her|their|your) (?:\w+ )?number)(?![a-z])"
    r"|电话|電話|手机|手機|携帯|전화|โทร|هاتف|телефон)[^\d.!?]{0,30}+\.?\s*\Z",
    re.IGNORECASE,
)
_WORD_AFTER = re.compile(r"[ (-]{1,2}(?:office|fax|mobile|cell|home|work)\b(?! \w)", re.IGNORECASE)
_CONTEXT = 50


def find(text: str) -> Iterator[Span]:
    for match in _CANDIDATE.finditer(text):
        number = match["number"]
        digits = sum(map(str.isdigit, number))
        if not 7 <= digits <= 15 or _GOES_ON.match(text, match.end()):
            continue
        if _OTHER_NUMBER.fullmatch(number):
            continue
        if (
            _has_phone_shape(number, digits)
            or _WORD_BEFORE.search(text, max(0, match.start() - _CONTEXT), match.start())
            or _WORD_AFTER.match(text, match.end())
        ):
            yield Span(*match.span(), "phone")


def _has_phone_shape(number: str, digits: int) -> bool:
    if "+" in number:
        return _is_possible_international(number)
    if _NORTH_AMERICAN.fullmatch(number):
        return True
    return 9 <= digits <= 12 and bool(_NATIONAL.fullmatch(number))


def _is_possible_international(number: str) -> bool:
    import phonenumbers  # slow to import, and seldom needed

    try:
        return phonenumbers.is_possible_number(phonenumbers.parse(number))
    except phonenumbers.NumberParseException:
        return False
