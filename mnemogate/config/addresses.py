"""Checks of the addresses in the environment. A library's own complaint would quote passwords."""

import os
import re
from urllib.parse import SplitResult, parse_qsl, urlencode, urlsplit

from django.core.exceptions import ImproperlyConfigured

_NEEDS_ENCODING = re.compile(r"[\s#]|%(?![0-9a-fA-F]{2})|@.*@|//.*[/?].*@")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def check_own(address: str) -> None:
    parts = _parts("MNEMOGATE_URL", address, "https", "http")
    if not parts.hostname or "@" in parts.netloc or parts.path or "?" in address:
        raise ImproperlyConfigured(
            "MNEMOGATE_URL must name a host, and perhaps a port, with no user, path or query."
        )


def check_database(address: str) -> None:
    """It may name no host, for a Unix socket."""
    _parts("DATABASE_URL", address, "postgres", "postgresql")


def checked_redis(address: str) -> str:
    """The address to use, which every library that is given it must read alike."""
    parts = _parts("REDIS_URL", address, "redis", "rediss")
    if not parts.hostname or not re.fullmatch(r"/?[0-9]*", parts.path):
        raise ImproperlyConfigured(
            "REDIS_URL must name a host, and after it at most a port and a database's number."
        )
    return _verifying(parts) if parts.scheme == "rediss" else address


def _verifying(parts: SplitResult) -> str:
    """Celery verifies nothing unless it is told to, nor when it cannot read what it is told."""
    options = dict(parse_qsl(parts.query))
    wanted = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    by_name = _BOOLEANS.get(options.get("ssl_check_hostname", "true").lower())
    if wanted not in ("required", "optional", "none") or by_name is None:
        raise ImproperlyConfigured(
            "In REDIS_URL, ssl_cert_reqs must be required or none, and ssl_check_hostname true "
            "or false."
        )
    for name in ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile"):
        if name in options and not os.access(options[name], os.R_OK):
            raise ImproperlyConfigured(f"The {name} in REDIS_URL is no file that can be read.")
    options["ssl_cert_reqs"] = wanted
    options["ssl_check_hostname"] = str(by_name and wanted != "none").lower()
    return parts._replace(query=urlencode(options)).geturl()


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
