"""Checking that a call came from Mnemogate, which signs as Standard Webhooks describes."""

import hmac
import json
import time
from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import Any, Protocol

from mnemogate_client.errors import MnemogateError

TOLERANCE_SECONDS = 300


class BadSignature(MnemogateError):
    """Answer 401, and do nothing."""


class Headers(Protocol):
    def items(self) -> Iterable[tuple[str, str]]: ...


def verify(secret: str, headers: Headers, body: bytes) -> Any:
    """The JSON of a call that was signed lately. ``body`` is the bytes exactly as they came.

    A call can be delivered twice, with the same ``webhook-id``.
    """
    key = signing_key(secret)
    given = {name.lower(): value for name, value in headers.items()}
    timestamp = given.get("webhook-timestamp", "")
    if not timestamp.isdecimal() or abs(time.time() - float(timestamp)) > TOLERANCE_SECONDS:
        raise BadSignature("The call's timestamp is missing, or too far from this clock.")
    signed = f"{given.get('webhook-id', '')}.{timestamp}.".encode(errors="replace") + body
    expected = b"v1," + b64encode(hmac.digest(key, signed, "sha256"))
    signatures = given.get("webhook-signature", "").encode(errors="replace").split()
    if not any(hmac.compare_digest(expected, each) for each in signatures):
        raise BadSignature("The call was not signed with this secret.")
    return json.loads(body)


def signing_key(secret: str) -> bytes:
    try:
        key = b64decode(secret.strip().removeprefix("whsec_"), validate=True)
    except ValueError:
        key = b""
    if not key:
        raise MnemogateError("The signing secret must be the whsec_... that Mnemogate showed.")
    return key
