"""Finds and masks credentials.

``find`` reports only what is certain, since its findings block and cannot be waived. ``guesses``
reports the rest. Every pattern is bounded or consumes what it scans, so time is linear, and no
span holds a double quote or part of an escape, so masking leaves serialised JSON valid.
"""

import base64
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from memory.text.detectors import private_keys
from memory.text.detectors.placeholders import (
    is_placeholder_key,
    is_placeholder_password,
    looks_random,
)
from memory.text.spans import Span, without_overlaps

# A key starts a word, or follows an escape that happens to end in a letter or digit.
_STARTS = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrtbf])|(?<=\\u[0-9a-fA-F]{4})|(?<=%[0-9A-F]{2}))"
_ENDS = r"(?![A-Za-z0-9])"
_ASSIGNED = r"""[\\"'`*]{0,4}+[ \t]{0,20}+(?:=>|:=|[:=]|is\b)[ \t*]{0,20}+(?:\\{0,3}["'`])?"""


@dataclass(frozen=True)
class _Format:
    label: str
    #: One of these is in every match. Looking for them first keeps ordinary text cheap.
    hints: tuple[str, ...]
    pattern: re.Pattern[str]
    confirm: Callable[[str], bool] | None = None


def _prefixed(
    label: str, prefixes: str, body: str, confirm: Callable[[str], bool] | None = None
) -> _Format:
    hints = tuple(prefixes.split())
    prefix = "|".join(map(re.escape, hints))
    pattern = re.compile(rf"{_STARTS}(?P<secret>(?:{prefix})(?P<body>{body}))", re.ASCII)
    return _Format(label, hints, pattern, confirm)


def _introduced(label: str, hints: str, introduction: str, body: str) -> _Format:
    pattern = re.compile(rf"{introduction}(?P<secret>(?P<body>{body}))", re.ASCII)
    return _Format(label, tuple(hints.split()), pattern)


def _is_signed_token(body: str) -> bool:
    header, *rest = f"eyJ{body}".split(".")
    if len(rest) != 2 or len(rest[1]) < 16:
        return False
    return b'"alg"' in base64.urlsafe_b64decode(header[: len(header) // 4 * 4])


def _has_digit(body: str) -> bool:
    return any(map(str.isdigit, body))


_FORMATS = (
    _prefixed("mnemogate-key", "mgk_", r"[\w-]{43,}+"),
    _prefixed("mnemogate-token", "mgt_", r"[\w-]{43,}+"),
    _prefixed("mnemogate-key", "mgc_", r"[\w-]{43,}+"),
    _prefixed("mnemogate-key", "whsec_", r"[A-Za-z0-9+/]{43}="),
    _prefixed("aws-access-key", "AKIA", rf"[A-Z0-9]{{16}}{_ENDS}"),
    _prefixed("aws-access-key", "ASIA ABIA ACCA", rf"[A-Z0-9]{{16}}{_ENDS}", _has_digit),
    _introduced(
        "aws-secret-key",
        "ecret ECRET",
        rf"(?i:(?:aws[-_ ]?secret(?:[-_ ]?key)?|secret[-_ ]?access[-_ ]?key){_ASSIGNED})",
        r"[A-Za-z0-9/+]{40}(?![A-Za-z0-9/+])",
    ),
    _introduced("azure-storage-key", "AccountKey=", "AccountKey=", r"[A-Za-z0-9/+]{86}=="),
    _prefixed("github-token", "ghp_ gho_ ghu_ ghs_ ghr_", r"[A-Za-z0-9]{36,}+"),
    _prefixed("github-token", "github_pat_", r"\w{60,}+"),
    _prefixed("gitlab-token", "glpat- gldt- glrt- glptt-", r"[\w-]{20,}+(?:\.\w\w\.\w{9,}+)?"),
    _prefixed("slack-token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp-", r"\d[\w-]{20,}+"),
    _introduced(
        "slack-webhook",
        "hooks.slack.com",
        r"hooks\.slack\.com/services/",
        r"T[A-Z0-9]{6,14}/B[A-Z0-9]{6,14}/[A-Za-z0-9]{20,}+",
    ),
    _prefixed("stripe-key", "sk_live_ rk_live_", r"[A-Za-z0-9]{20,}+"),
    _prefixed("anthropic-key", "sk-ant-", r"[\w-]{32,}+"),
    _prefixed("openai-key", "sk-proj- sk-svcacct- sk-admin-", r"[\w-]{32,}+"),
    _prefixed("openai-key", "sk-", r"[A-Za-z0-9]{40,}+"),
    _prefixed("openrouter-key", "sk-or-v1-", r"[A-Za-z0-9]{64,}+"),
    _prefixed("groq-key", "gsk_", r"[A-Za-z0-9]{52,}+"),
    _prefixed("google-api-key", "AIza", r"[\w-]{35,}+"),
    _prefixed("google-oauth-secret", "GOCSPX-", r"[\w-]{28,}+"),
    _prefixed("google-oauth-token", "ya29.", r"[\w-]{50,}+"),
    _prefixed("hugging-face-token", "hf_", r"[A-Za-z0-9]{34,}+"),
    _prefixed("npm-token", "npm_", r"[A-Za-z0-9]{36,}+"),
    _prefixed("pypi-token", "pypi-AgE", r"[\w-]{50,}+"),
    _prefixed("sendgrid-key", "SG.", r"[\w-]{20,24}+\.[\w-]{39,}+"),
    _prefixed("digitalocean-token", "dop_v1_ doo_v1_ dor_v1_", r"[A-Za-z0-9]{64,}+"),
    _prefixed("docker-token", "dckr_pat_", r"[\w-]{27,}+"),
    _prefixed("shopify-token", "shpat_ shpss_ shpca_ shppa_", r"[A-Za-z0-9]{32,}+"),
    _prefixed("age-secret-key", "AGE-SECRET-KEY-1", r"[A-Za-z0-9]{58,}+"),
    _prefixed("jwt", "eyJ", r"[\w-]{8,}+(?:\.[\w-]++){0,2}+", _is_signed_token),
)
_ANY_HINT = re.compile("|".join(re.escape(hint) for each in _FORMATS for hint in each.hints))

_URL_PASSWORD = re.compile(
    r"""://(?P<user>[^\s"`\\/:?#]{0,128}+):(?P<password>[^\s"`\\/]{1,256})"""
    r"@(?P<host>[\w.-]{1,255}+|\[[0-9a-f:]{2,45}\])"
)
_LOCAL_HOST = re.compile(r"[^.]*|127\..*|0\.0\.0\.0|.*\.(?:localhost|local|test|docker\.internal)")
_NAMED_SECRET = re.compile(
    r"(?:(?P<password>pass(?:word|wd|phrase|wort)|pwd)|secret|token|credentials?"
    rf"|(?:api|access|secret|private|auth|signing|encryption)[-_ ]?key){_ASSIGNED}"
    r"""(?P<value>[^\s"'`\\,;]{8,200}+)|\b(?:bearer|basic) (?P<header>[\w.~+/=-]{20,2000}+)""",
    re.IGNORECASE | re.ASCII,
)
_CODE_OR_ADDRESS = re.compile(r"[()]|://|^[/~.]|^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+!?$|_test_")
_MARKER = re.compile(r"\[masked credential: ([a-z0-9-]{1,40})\]")


def find(text: str) -> list[Span]:
    """Credentials in a recognised format, labelled with it."""
    certain_passwords = (span for span, is_certain in _url_passwords(text) if is_certain)
    return without_overlaps([*_vendor_keys(text), *private_keys.find(text), *certain_passwords])


def mask(text: str) -> str:
    """The text with a visible marker in place of each credential."""
    pieces: list[str] = []
    position = 0
    for span in find(text):
        pieces += text[position : span.start], f"[masked credential: {span.label}]"
        position = span.end
    return "".join([*pieces, text[position:]])


def masks_in(text: str) -> list[Span]:
    """The markers that ``mask`` left, labelled with the format that each one replaced."""
    return [Span(*marker.span(), marker[1]) for marker in _MARKER.finditer(text)]


def guesses(text: str) -> list[Span]:
    """Values that may be secrets, going by their name and look. Leaves out what ``find`` finds."""
    doubtful = [span for span, is_certain in _url_passwords(text) if not is_certain]
    for match in _NAMED_SECRET.finditer(text):
        group = "value" if match["value"] else "header"
        value = match[group].rstrip(".")
        if is_placeholder_password(value) or _CODE_OR_ADDRESS.search(value):
            continue
        if match["password"]:
            # Unquoted, a mix of cases is more often a variable's name.
            is_quoted = text[match.start(group) - 1] in "\"'"
            is_mixed = not (value.islower() or value.isupper() or value.istitle())
            likely = _has_digit(value) or looks_random(value) or (is_quoted and is_mixed)
        else:
            likely = len(value) >= 16 and looks_random(value)
        if likely:
            start = match.start(group)
            label = "password" if match["password"] else "secret"
            doubtful.append(Span(start, start + len(value), label))
    known = {place for span in find(text) for place in range(span.start, span.end)}
    return without_overlaps(
        span for span in doubtful if known.isdisjoint(range(span.start, span.end))
    )


def _vendor_keys(text: str) -> Iterator[Span]:
    if not _ANY_HINT.search(text):
        return
    for known in _FORMATS:
        if not any(hint in text for hint in known.hints):
            continue
        for match in known.pattern.finditer(text):
            body = match["body"]
            if (known.confirm is None or known.confirm(body)) and not is_placeholder_key(body):
                yield Span(*match.span("secret"), known.label)


def _url_passwords(text: str) -> Iterator[tuple[Span, bool]]:
    """Each password in a URL that is no placeholder, and whether it is surely a real one."""
    for match in _URL_PASSWORD.finditer(text):
        password = match["password"]
        if password == match["user"] or is_placeholder_password(password):
            continue
        if re.match(r"[0-9]{1,5}[?#,;)']", password):  # a port, and an @ further on
            continue
        span = Span(*match.span("password"), "url-password")
        if not _LOCAL_HOST.fullmatch(match["host"]):
            yield span, len(password) >= 6 and not re.fullmatch(r"[a-z_-]+|[A-Z_-]+", password)
        elif looks_random(password):
            # Set-up instructions often give the password of a throwaway local database.
            yield span, len(password) >= 16
