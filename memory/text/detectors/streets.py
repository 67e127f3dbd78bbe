"""Finds street addresses: a house number beside a word that only streets and flats have."""

import regex

from memory.text.spans import Span, without_overlaps

_NUMBER = r"(?<![\w.,$#/-])\d{1,6}[A-Za-z]?"
_HOUSE = r"\d{1,5}[A-Za-z]?(?![\w%]|[.,]\d)"
_NAME = r"(?:\p{Lu}[\p{L}'.-]{0,30}+|\d{1,3}(?:st|nd|rd|th))"
_ANY_WORD = r"\p{L}[\p{L}'.-]{0,30}+"
_PLAINLY_A_STREET = r"(?i:street|avenue|boulevard|blvd|crescent|road)"
_KIND_AFTER = (
    rf"(?:{_PLAINLY_A_STREET}|St|Ave?|Rd|Dr|Drive|Lane|Ln|Way|Court|Ct|Place|Pl|Square|Sq|Terrace"
    r"|Close|Parkway|Pkwy|Highway|Hwy|Circle|Trail|Gardens|Grove|Row|Plaza|Alley|Quay|Mews)"
)
_KIND_BEFORE = (
    r"(?:[Rr]ue|[Aa]venue|[Bb]oulevard|[Cc]hemin|Quai|Rua|Avenida|Avda\.|Av\.|Calle|Carrer|Paseo"
    r"|Plaza|Praça|Via|Viale|Piazza|Corso|Strada|[Uu]l\.|[Uu]lica|Jalan|ул\.|улица|Λεωφόρος)"
)
_PARTICLE = r"(?:de|del|della|dei|des|di|do|da|dos|das|du|la|le|los)"
_ENDING = (
    r"(?:stra(?:ss|ß)e|str\.|gasse|weg|platz|allee|damm|straat|laan|gracht|plein|gatan|vägen|gata"
    r"|gade|vej|veien|vegen|katu|kuja|ntie|stræti|straeti|braut|vegur)"
)
_SEPARATE_KIND = r"(?:Stra(?:ss|ß)e|Str\.|Weg|Platz|Allee|u\.|utca|út|útja|tér|rkp\.|krt\.|tee|vei)"
_FLAT = r"(?i:apt\.?|apartment|suite|flat) #?\d{1,5}[A-Za-z]?\b"

_FORMS = (
    rf"{_NUMBER},? (?:{_NAME} ){{1,4}}{_KIND_AFTER}\b(?:,? {_FLAT})?",
    rf"{_NUMBER} (?:{_ANY_WORD} ){{1,2}}(?:street|avenue|boulevard)\b",
    rf"{_NUMBER},? {_KIND_BEFORE} (?:{_PARTICLE} ){{0,2}}{_NAME}(?: {_NAME}){{0,3}}",
    rf"\b{_KIND_BEFORE} (?:(?:{_PARTICLE}|{_NAME}),? ){{1,5}}{_HOUSE}",
    rf"\b\p{{Lu}}[\p{{L}}-]{{2,30}}{_ENDING} {_HOUSE}",
    rf"\b{_NAME} {_SEPARATE_KIND} {_HOUSE}",
    rf"{_NUMBER} (?:{_ANY_WORD} ){{1,4}}(?:{_HOUSE}\.?)?[\s,>]{{0,6}}{_FLAT}",
    r"(?i:\b(?:p\.? ?o\.? box|postfach|(?:psc|unit) \d{1,5},? box) \d{1,6}\b)",
    r"(?i:\b(?:lives?|living|resides?) (?:at|on)|\baddress(?: is|:))\s{1,4}\K"
    rf"(?:{_NUMBER} {_NAME}(?: {_NAME}){{0,3}}|(?:{_NAME} ){{1,3}}{_HOUSE})",
    r"[市区區县]\p{Han}{1,10}[路街道巷]\d{1,5}[号號]|\d{1,2}丁目\d{1,3}[番-]\d{0,3}",
)
_ADDRESS = regex.compile("|".join(_FORMS))
_DIGIT = regex.compile(r"\d")


def find(text: str) -> list[Span]:
    """The street and number, labelled ``street-address``. The town is left out."""
    if not _DIGIT.search(text):
        return []
    return without_overlaps(
        Span(*each.span(), "street-address") for each in _ADDRESS.finditer(text)
    )
