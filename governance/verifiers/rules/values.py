"""The numbers and addresses in a folded sentence."""

import re
from typing import NamedTuple

from governance.verifiers.rules.vocabulary import FREQUENCIES, NUMBER_WORDS, UNITS

_ENDINGS = "com|net|org|io|co|dev|app|ai|info|biz|xyz|me|ru|cn|de|uk|example|test|internal|cloud"
ADDRESS = re.compile(
    r"(?<![\w.+-])(?:[a-z][a-z0-9+]{0,15}+://[^\s<>`\"')\]]+(?<![.,;:!?])"
    r"|[\w.+-]{1,64}+@[a-z][\w-]*+(?:\.[\w-]++)++"
    rf"|(?:[a-z0-9-]{{1,63}}+\.){{1,6}}(?:{_ENDINGS})(?![\w(-]|\.\w)"
    r"|\d{1,3}(?:\.\d{1,3}){3}\b|(?<![^ ])[#@][a-z][\w-]++(?![/.]\w))"
)
_NUMBER = re.compile(
    r"(?<![a-z0-9_.])(?:(?P<before>[a-z]{1,20}+) )?(?P<sign>[$€£¥] ?)?"
    rf"(?P<value>\d++(?:[.,]\d++)*+|\b(?:{'|'.join([*NUMBER_WORDS, *sorted(FREQUENCIES)])})\b)"
    r"[ -]?(?:(?:business|working|calendar) )?(?=(?P<unit>%|[a-z]{1,20}+)?)"
    r"(?=.{0,20}?\bper (?P<per>[a-z]{1,20}+))?"
)
#: A number after one of these names something, and limits nothing.
_LABELS = re.compile(r"rule|step|section|phase|part|chapter|item|example|option|figure|table|v")
_VERSION = re.compile(r"\d{1,3}\.\d{1,2}\.\d+")
_BOUNDS = re.compile(r"atmost|atleast|above|below|over|under|within|limit|exceeds?")


class Number(NamedTuple):
    value: str
    unit: str
    #: An amount, a time or a bound, as against a name or a count.
    is_quantity: bool


def without_addresses(text: str) -> tuple[str, frozenset[str]]:
    found = frozenset(
        address.removeprefix("https://").rstrip("/") for address in ADDRESS.findall(text)
    )
    return (ADDRESS.sub(" ", text) if found else text), found


def numbers(text: str) -> tuple[Number, ...]:
    found = []
    for match in _NUMBER.finditer(text):
        before, value = match["before"] or "", match["value"]
        if _LABELS.fullmatch(before) or _VERSION.fullmatch(value):
            continue
        unit = (match["unit"] or "").replace("%", "percent")
        unit = unit if unit in UNITS else unit.removesuffix("s")
        unit = unit if unit in UNITS else ""
        is_quantity = bool(
            unit or match["sign"] or value in FREQUENCIES or _BOUNDS.fullmatch(before)
        )
        if unit in ("dollar", "usd"):
            unit = ""
        value = re.sub(r",(?=\d{3}\b)|\.00\Z", "", NUMBER_WORDS.get(value, value))
        found.append(Number(value, f"{unit}/{match['per'] or ''}", is_quantity))
    return tuple(found)
