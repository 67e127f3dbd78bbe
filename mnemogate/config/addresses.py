"""Checks of the addresses in the environment. A library's own complaint would quote passwords."""

import re
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured

_NEEDS_ENCODING = re.compile(r"[\s#]|%(?![0-9a-fA-F]{2})|@.*@|//.*[/?].*@")


def check_own(address: str) -> None:
    parts = _parts("MNEMOGATE_URL", address, "https", "http")
    if not parts.hostname or "@" in parts.netloc or parts.path or "?" in address:
        raise ImproperlyConfigured(
            "MNEMOGATE_URL must name a host, and perhaps a port, with no user, path or query."
        )


def check_database(address: str) -> None:
    """It may name no host, for a Unix socket."""
    _parts("DATABASE_URL", address, "postgres", "postgresql")


def check_redis(address: str) -> None:
    parts = _parts("REDIS_URL", address, "redis", "rediss")
    if not parts.hostname or not re.fullmatch(r"/?[0-9]*", parts.path):
        raise ImproperlyConfigured(
            "REDIS_URL must name a host, and after it at most a port and a database's number."
        )


def _parts(variable: str, address: str, *schemes: str) -> SplitResult:
    starts = tuple(f"{scheme}://" for scheme in schemes)
    if not address.startswith(starts):
        raise ImproperlyConfigured(f"{variable} must start with {' or '.join(starts)}.")
    if _NEEDS_ENCODING.search(address):
        raise ImproperlyConfigured(
            f"{variable} has a space, or a #, %, /, ? or @ out of place. "
            "Percent-encode any user and password."
        )
    try:
        parts = urlsplit(address)
        if parts.port != 0:
            return parts
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{variable} needs a valid host, and any port from 1 to 65535.")
