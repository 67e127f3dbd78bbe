"""Keeping endpoints' secrets encrypted, so that a copy of the database alone gives none away."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

from memory.web.outbound import CallFailed


def seal(secret: str) -> str:
    return _cipher().encrypt(secret.encode()).decode() if secret else ""


def unseal(sealed: str) -> str:
    try:
        return _cipher().decrypt(sealed).decode() if sealed else ""
    except InvalidToken:
        raise CallFailed(
            "Its secret was stored under another MNEMOGATE_SECRET_KEY. An admin must set it again."
        ) from None


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("endpoints", "", algorithm="sha256").digest()))
