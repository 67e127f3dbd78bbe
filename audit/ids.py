"""Opaque ids such as ``doc_01k5...``."""

import secrets
import time

_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"


def new_id(prefix: str) -> str:
    """Make an id that says nothing about what it names.

    The clock leads, so that indexes grow at one end; 72 random bits follow.
    """
    number = (time.time_ns() // 1_000_000) << 72 | secrets.randbits(72)
    return f"{prefix}_" + "".join(_ALPHABET[number >> shift & 31] for shift in range(115, -1, -5))
