"""The ways in which one phone number is written. These functions take folded text."""

import re
from collections.abc import Iterator
from contextlib import suppress

import phonenumbers

_PHONE = re.compile(r"\(?\+?[0-9\s().\-/]{7,30}")
_DIGIT_RUN = re.compile(r"(?<![0-9a-z])[0-9]++(?:[\s().\-/]{1,3}+[0-9]++)*+")
_DIGITS = re.compile(r"[0-9]+")
_PHONE_DIGITS = range(7, 19)


def digits_of(identifier: str) -> str:
    """Empty unless it has the shape of a phone number."""
    digits = "".join(_DIGITS.findall(identifier)) if _PHONE.fullmatch(identifier) else ""
    return digits if len(digits) in _PHONE_DIGITS else ""


def phone_forms(identifier: str) -> set[str]:
    """The digits of each way in which this number is written, if it is a phone number."""
    if not (digits := digits_of(identifier)):
        return set()
    forms = {digits}
    if identifier.lstrip("(").startswith(("+", "00")):
        with suppress(phonenumbers.NumberParseException):
            number = phonenumbers.parse(f"+{digits.removeprefix('00')}")
            country, national = str(number.country_code), str(number.national_number)
            at_home = (national, f"0{national}")
            forms |= {lead + rest for lead in ("", country, f"00{country}") for rest in at_home}
    else:
        forms.add(f"+{digits.lstrip('0')}")
    return {form for form in forms if len(form.lstrip("+")) in _PHONE_DIGITS}


def phones_in(text: str) -> Iterator[tuple[int, int, list[str]]]:
    """Each stretch of digit groups that could be a phone number, and the forms it could be."""
    for run in _DIGIT_RUN.finditer(text):
        if len(run[0]) < _PHONE_DIGITS.start:
            continue
        groups = list(_DIGITS.finditer(text, *run.span()))
        for at, first in enumerate(groups):
            start = first.start() - (at == 0 and text.endswith(("+", "("), 0, first.start()))
            digits = ""
            for last in groups[at : at + _PHONE_DIGITS.stop]:
                digits += last[0][: _PHONE_DIGITS.stop]
                if len(digits) in _PHONE_DIGITS:
                    # A number known only as it is dialled at home may follow any country's code.
                    abroad = [f"+{digits[n:]}" for n in (1, 2, 3)] if text[start] == "+" else []
                    yield start, last.end(), [digits, *abroad]
