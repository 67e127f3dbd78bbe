"""The OpenID Connect provider that the environment names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Provider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    name: str
    scopes: list[str]
    groups_claim: str


def provider_in(environment: Mapping[str, str]) -> Provider | None:
    def read(name: str, default: str = "") -> str:
        return environment.get(f"MNEMOGATE_OIDC_{name}", "").strip() or default

    if not (issuer := read("ISSUER").rstrip("/")):
        return None
    if not _is_safe(issuer):
        raise ImproperlyConfigured(
            "MNEMOGATE_OIDC_ISSUER must be an https:// address of up to 200 characters."
        )
    if not read("CLIENT_ID"):
        raise ImproperlyConfigured("MNEMOGATE_OIDC_ISSUER needs MNEMOGATE_OIDC_CLIENT_ID too.")
    return Provider(
        issuer=issuer,
        client_id=read("CLIENT_ID"),
        client_secret=read("CLIENT_SECRET"),
        name=read("NAME", "single sign-on"),
        scopes=read("SCOPES", "openid profile email").replace(",", " ").split(),
        groups_claim=read("GROUPS_CLAIM", "groups"),
    )


def for_allauth(provider: Provider | None) -> dict[str, Any]:
    if provider is None:
        return {}
    app = {
        "provider_id": "sso",
        "name": provider.name,
        "client_id": provider.client_id,
        "secret": provider.client_secret,
        "settings": {
            "server_url": provider.issuer,
            "scope": provider.scopes,
            "oauth_pkce_enabled": True,
        },
    }
    return {"openid_connect": {"APPS": [app]}}


def _is_safe(issuer: str) -> bool:
    """The identity token is trusted because of the connection that it arrives on."""
    try:
        parts = urlsplit(issuer)
    except ValueError:
        return False
    schemes = ("http", "https") if parts.hostname in _LOOPBACK else ("https",)
    return bool(parts.hostname) and parts.scheme in schemes and len(issuer) <= 200
