"""Masking what an address gives away by its form. An origin is an address that was really used, so
unlike a password in prose, one there is never an example, however weak it looks."""

import re

_MASKED = r"\[masked credential: [a-z0-9-]+\]"
_PASSWORD = re.compile(r"(://[^\s/:?#]*+:)[^\s/?#]+(?=@)")
_TOKEN_AS_USER = re.compile(r"(?<=://)(?=[a-z_-]*\d)[\w-]{20,}+(?=[:@])(?=[^/?#]*@)", re.I)
_PARAMETER = re.compile(rf"(?<=[?&#;])(?P<name>[\w.-]++)=(?P<value>(?:{_MASKED}|[^\s&#?;])++)")
_ALWAYS_SECRET = re.compile(
    r"(?:token|secret|pass(?:word|wd)|pwd|signature|credential|jwt|authorization"
    r"|(?:api|access|secret|private|subscription)[-_]?key|sess(?:ion)?[-_]?id|^sig|^pass)$"
)
#: These as often name the page, as in ``?key=PROJ-12``.
_SECRET_IF_LONG = ("key", "code", "auth", "sid", "session")
_LONG = 20


def mask(address: str) -> str:
    """Masking it again changes nothing."""
    address = _PASSWORD.sub(r"\1[masked credential: url-password]", address)
    address = _TOKEN_AS_USER.sub("[masked credential: url-token]", address)
    return _PARAMETER.sub(_parameter, address)


def _parameter(found: re.Match[str]) -> str:
    name, value = found["name"], found["value"]
    if _ALWAYS_SECRET.search(name.lower()) or (
        name.lower() in _SECRET_IF_LONG and len(value) >= _LONG
    ):
        return f"{name}=[masked credential: url-token]"
    return found[0]
