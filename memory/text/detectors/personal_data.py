"""Finds personal data that has a recognisable form. Names and street addresses have none."""

import ipaddress
import re
from collections.abc import Iterator

from stdnum import iban, luhn

from memory.text.detectors import phones
from memory.text.spans import Span, without_overlaps

# Latin, Greek and Cyrillic: an address in Chinese or Thai text has no spaces around it.
_LETTER = r"A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0370-\u052f"
_EMAIL = re.compile(
    rf"(?<![{_LETTER}0-9])(?P<local>[{_LETTER}0-9][{_LETTER}0-9_.%+'-]{{0,63}}+)"
    rf"@(?P<domain>(?:[{_LETTER}0-9-]{{1,63}}+\.){{1,8}}[{_LETTER}]{{2,24}}+)(?![0-9])"
)
_NOBODY = re.compile(r"^(?:git|hg|mailer-daemon)@|no[-_.]?reply|do[-_.]?not[-_.]?reply", re.I)
_FILE_NAME = re.compile(
    r"^\dx\.|^v?\d+\.(?:\d+|x)\b|\.(?:png|jpe?g|gif|svg|webp|[jt]sx?|json|css|ya?ml|service)$", re.I
)
_URL_USER = re.compile(r"://[^\s/]*\Z|\b(?:ssh|scp|sftp|rsync) (?:-\S+ (?:\S+ )?)*\Z")
_REMOTE_PATH = re.compile(r":[\w~/]")

_STARTS = r"(?<![A-Za-z0-9_+])(?<![0-9][.-])"
_ENDS = r"(?![A-Za-z0-9_]|[.-][0-9])"
_CARD = re.compile(
    rf"{_STARTS}(?<![A-Za-z]-)(?:[0-9]{{12,19}}|[0-9]{{4}}([ -])"
    rf"(?:[0-9]{{6}}\1[0-9]{{4,5}}|[0-9]{{4}}\1[0-9]{{4}}\1[0-9]{{1,4}})){_ENDS}"
)
# Issuers' prefixes with their lengths, since one number in ten passes Luhn by chance.
_ISSUED = re.compile(
    r"4(?:\d{12}|\d{15}|\d{18})|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12,17}|35\d{14,17}"
    r"|(?:1800|2131)\d{11}|(?:5[06-8]|6\d|06)\d{10,17}"
)
_IBAN = re.compile(r"(?<![A-Za-z0-9])(?=([A-Za-z]{2}[0-9]{2}(?: ?[A-Za-z0-9]){11,30}+))")
_IBAN_GROUP = re.compile(r"[A-Za-z0-9]+")
_SSN = re.compile(
    rf"{_STARTS}(?!000|666|9)[0-9]{{3}}([ -]?)(?!00)[0-9]{{2}}\1(?!0000)[0-9]{{4}}{_ENDS}"
)
_SSN_NAMED = re.compile(r"\bssn\b|social security", re.I)
_IPV4 = re.compile(r"(?<![A-Za-z0-9_])(?<![0-9]\.)[0-9]{1,3}(?:\.[0-9]{1,3}){3}(?!\.?[A-Za-z0-9])")
_IPV6 = re.compile(r"(?<![\w:])[0-9A-Fa-f]{4}(?::[0-9A-Fa-f]{0,4}+){2,7}+(?![\w:])")
_VERSION_BEFORE = re.compile(
    r"(?:\b(?:version|ver|release|build|section|rfc|chrome|v)\W{0,4}|[=~<>]=\s?|§ ?)\Z", re.I
)
_PUBLIC_RESOLVERS = {"1.1.1.1", "1.0.0.1", "8.8.8.8", "8.8.4.4", "9.9.9.9"}


def find(text: str) -> list[Span]:
    """Labelled ``email``, ``iban``, ``card``, ``ssn``, ``ip-address`` or ``phone``."""
    spans = list(_emails(text)) if "@" in text else []
    if re.search(r"\d", text):
        # Phones come last: where two kinds claim the same digits, the stricter form wins.
        for detector in (_ibans, _cards, _social_security_numbers, _ip_addresses, phones.find):
            spans += detector(text)
    return without_overlaps(spans)


def _stands_before(pattern: re.Pattern[str], match: re.Match[str], reach: int) -> bool:
    return bool(pattern.search(match.string, max(0, match.start() - reach), match.start()))


def _emails(text: str) -> Iterator[Span]:
    for match in _EMAIL.finditer(text):
        if not (
            _NOBODY.search(match[0])
            or _FILE_NAME.search(match["domain"])
            or _stands_before(_URL_USER, match, 40)
            or _REMOTE_PATH.match(text, match.end())
        ):
            yield Span(*match.span(), "email")


def _cards(text: str) -> Iterator[Span]:
    for match in _CARD.finditer(text):
        digits = re.sub("[ -]", "", match[0])
        if _ISSUED.fullmatch(digits) and luhn.is_valid(digits):
            yield Span(*match.span(), "card")


def _ibans(text: str) -> Iterator[Span]:
    for match in _IBAN.finditer(text):
        # A spaced number runs on into the words after it, so try it up to each space.
        for group in _IBAN_GROUP.finditer(match[1]):
            if group.end() >= 15 and iban.is_valid(match[1][: group.end()], check_country=False):
                yield Span(match.start(), match.start() + group.end(), "iban")
                break


def _social_security_numbers(text: str) -> Iterator[Span]:
    for match in _SSN.finditer(text):
        if match[1] == "-" or _stands_before(_SSN_NAMED, match, 40):
            yield Span(*match.span(), "ssn")


def _ip_addresses(text: str) -> Iterator[Span]:
    for match in (*_IPV4.finditer(text), *_IPV6.finditer(text)):
        if _could_be_a_persons(match[0]) and not _stands_before(_VERSION_BEFORE, match, 12):
            yield Span(*match.span(), "ip-address")


def _could_be_a_persons(written: str) -> bool:
    try:
        address = ipaddress.ip_address(written)
    except ValueError:
        return False
    is_network = written.endswith((".0", "::")) or written.startswith("0.")
    is_shared = address.is_loopback or address.is_link_local or address.is_multicast
    return not (is_network or is_shared or address.is_reserved or written in _PUBLIC_RESOLVERS)
