"""Random secrets that are shown once and stored only as a hash."""

import hashlib
from secrets import token_urlsafe


def new_secret(prefix: str = "") -> str:
    return prefix + token_urlsafe(32)


def hash_secret(secret: str) -> str:
    # With 256 random bits there is nothing to guess, so a slow hash would buy nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
