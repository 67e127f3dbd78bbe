"""Opaque ids such as ``doc_06h5...``."""

import secrets
import threading
import time
from base64 import b32hexencode

_lock = threading.Lock()
_last = 0


def new_id(prefix: str) -> str:
    """Make an id that says nothing about what it names.

    The clock leads and 72 random bits follow, so indexes grow at one end. The ids of one process
    sort in the order in which they were made.
    """
    global _last
    with _lock:
        fresh = (time.time_ns() // 1_000_000) << 72 | secrets.randbits(71)
        _last = number = fresh if fresh > _last else _last + 1 + secrets.randbits(56)
    return f"{prefix}_{b32hexencode(number.to_bytes(15)).decode().lower()}"
