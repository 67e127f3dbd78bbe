"""Keyed digests: they commit to a text, and say nothing of it once their key is destroyed."""

import hmac
import secrets


def new_key() -> str:
    return secrets.token_hex(32)


def keyed_digest(key: str, *parts: str | bytes) -> str:
    digest = hmac.new(bytes.fromhex(key), digestmod="sha256")
    for part in parts:
        data = part.encode() if isinstance(part, str) else part
        # With its length first, no part can borrow bytes from the next.
        digest.update(len(data).to_bytes(8) + data)
    return digest.hexdigest()
