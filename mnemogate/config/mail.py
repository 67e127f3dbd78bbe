"""Django's mail settings, from one address."""

from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}


class MailServer(NamedTuple):
    host: str = ""
    port: int = 25
    user: str = ""
    password: str = ""
    scheme: str = "smtp"


def server_at(url: str) -> MailServer:
    if not url:
        return MailServer()
    try:
        parts = urlsplit(url)
        if parts.hostname and parts.scheme in _PORTS:
            return MailServer(
                parts.hostname,
                parts.port or _PORTS[parts.scheme],
                unquote(parts.username or ""),
                unquote(parts.password or ""),
                parts.scheme,
            )
    except ValueError:
        pass
    raise ImproperlyConfigured(
        "MNEMOGATE_SMTP must be like smtp+tls://user:password@host:587. The other schemes are "
        "smtps and, unencrypted, smtp."
    )
