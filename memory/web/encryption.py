"""Keeping endpoints' secrets encrypted, so that a copy of the database alone gives none away."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.utils.crypto import salted_hmac

from memory.web.outbound import CallFailed

_PURPOSE = "endpoints"


def encrypt(secret: str) -> str:
    return cipher(_PURPOSE).encrypt(secret.encode()).decode() if secret else ""


def decrypt(encrypted: str) -> str:
    try:
        return cipher(_PURPOSE).decrypt(encrypted).decode() if encrypted else ""
    except InvalidToken:
        raise CallFailed(
            "Its secret was stored under another MNEMOGATE_SECRET_KEY. An admin must set it again."
        ) from None


def cipher(purpose: str) -> MultiFernet:
    """It encrypts under the server's secret key, and decrypts under the old ones too."""
    keys = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    derived = (salted_hmac(purpose, "", key, algorithm="sha256").digest() for key in keys)
    return MultiFernet([Fernet(urlsafe_b64encode(each)) for each in derived])
