"""Signing a call as Standard Webhooks describes, so that its receiver knows who sent it."""

import hmac
import secrets
import time
from base64 import b64decode, b64encode

_PREFIX = "whsec_"


def new_secret() -> str:
    return _PREFIX + b64encode(secrets.token_bytes(32)).decode()


def headers_for(
    secret: str, message_id: str, body: bytes, at: int | None = None, *, old_secret: str = ""
) -> dict[str, str]:
    """While a secret is being replaced, the old one signs too."""
    timestamp = str(int(time.time()) if at is None else at)
    signed = f"{message_id}.{timestamp}.".encode() + body
    return {
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": " ".join(_sign(each, signed) for each in (secret, old_secret) if each),
    }


def _sign(secret: str, signed: bytes) -> str:
    key = b64decode(secret.removeprefix(_PREFIX))
    return f"v1,{b64encode(hmac.digest(key, signed, 'sha256')).decode()}"
