"""The one way to call an address that an admin has set.

It follows no redirect and uses no proxy. A name is resolved once, and the socket is given the
very address that was checked, so a second answer from DNS cannot lead somewhere else.
"""

import socket
import ssl
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, partial
from http.client import HTTPConnection, HTTPException, HTTPResponse
from urllib.parse import SplitResult

from django.conf import settings
from django.utils.http import parse_http_date_safe

from memory import limits
from memory.web import allowed_addresses

CONNECT_SECONDS = 5
FIRST_PAUSE_SECONDS = 0.5
_ADDRESSES_TRIED = 4
_SAID_BYTES = 4_000
_WORTH_RETRYING = (408, 429, 500, 502, 503, 504, 529)


class CallFailed(Exception):
    """Its message quotes nothing of the address, request or reply, so anyone may read it.

    ``said`` is the other side's own account, which may quote all three. It is for admins.
    """

    def __init__(
        self,
        detail: str,
        *,
        retryable: bool = False,
        status: int | None = None,
        retry_after: float = 0,
        said: str = "",
    ) -> None:
        super().__init__(detail)
        self.detail, self.retryable, self.status = detail, retryable, status
        self.retry_after, self.said = retry_after, said


def post(
    url: str,
    body: bytes,
    headers: Mapping[str, str],
    *,
    seconds: float,
    attempts: int = 3,
    is_secret: bool = False,
    may_be_private: bool = False,
) -> bytes:
    """Send JSON, and give the body of a 2xx reply. ``seconds`` bounds each attempt as a whole.

    It does not try again if it is told to wait. ``may_be_private`` is for the operator's addresses.
    """
    if len(body) > limits.OUTBOUND_BYTES:
        raise CallFailed(f"The request would be over {limits.OUTBOUND_BYTES // limits.MIB} MiB.")
    parts = allowed_addresses.parse_url(url, is_secret=is_secret)
    attempt = partial(_attempt, parts, body, headers, seconds, may_be_private)
    for earlier in range(attempts - 1):
        try:
            return attempt()
        except CallFailed as failure:
            if not failure.retryable or failure.retry_after:
                raise
        time.sleep(FIRST_PAUSE_SECONDS * 2**earlier)
    return attempt()


def _attempt(
    parts: SplitResult,
    body: bytes,
    headers: Mapping[str, str],
    seconds: float,
    may_be_private: bool,
) -> bytes:
    deadline = time.monotonic() + seconds
    late = CallFailed(f"It did not answer within {seconds:g} s.", retryable=True)
    try:
        with _connected(parts, deadline, may_be_private) as plain, plain.dup() as handle:
            # A socket's own time-out starts again with each byte, so a trickle would never end.
            watchdog = threading.Timer(deadline - time.monotonic(), _cut, [handle])
            watchdog.daemon = True
            watchdog.start()
            try:
                plain.settimeout(seconds)
                reply = _exchange(plain, parts, body, headers)
            finally:
                watchdog.cancel()
    except ssl.SSLCertVerificationError:
        raise CallFailed("Its TLS certificate is not trusted for that name.") from None
    except socket.gaierror:
        raise CallFailed("Its name could not be resolved.", retryable=True) from None
    except (OSError, HTTPException, ValueError) as error:  # their messages can quote a header
        if time.monotonic() >= deadline:
            raise late from None
        raise CallFailed(f"The call failed ({type(error).__name__}).", retryable=True) from None
    if time.monotonic() >= deadline:
        raise late
    return reply


def _connected(parts: SplitResult, deadline: float, may_be_private: bool) -> socket.socket:
    encrypted = parts.scheme == "https"
    port = parts.port or (443 if encrypted else 80)
    failure: Exception = TimeoutError()
    usable = []
    for family, kind, _, _, to in socket.getaddrinfo(parts.hostname, port, type=socket.SOCK_STREAM):
        if why := allowed_addresses.why_refused(
            str(to[0]),
            encrypted=encrypted,
            allowed=settings.PRIVATE_ENDPOINTS,
            may_be_private=may_be_private,
        ):
            failure = CallFailed(why)
        else:
            usable.append((family, kind, to))
    for family, kind, to in usable[:_ADDRESSES_TRIED]:
        try:
            return _opened(socket.socket(family, kind), to, deadline)
        except OSError as error:
            failure = error
    raise failure


def _opened(plain: socket.socket, to: tuple[object, ...], deadline: float) -> socket.socket:
    try:
        plain.settimeout(min(CONNECT_SECONDS, max(deadline - time.monotonic(), 0.001)))
        plain.connect(to)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    except OSError:
        plain.close()
        raise
    return plain


def _exchange(
    plain: socket.socket, parts: SplitResult, body: bytes, headers: Mapping[str, str]
) -> bytes:
    connection = HTTPConnection(parts.netloc)
    connection.auto_open = 0
    try:
        connection.sock = plain
        if parts.scheme == "https":
            connection.sock = _tls().wrap_socket(plain, server_hostname=parts.hostname)
        target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
        usual = {
            "Host": parts.netloc,
            "Content-Type": "application/json",
            "User-Agent": "mnemogate",
        }
        connection.request("POST", target, body, usual | dict(headers))
        with connection.getresponse() as response:
            return _read(response)
    finally:
        connection.close()


def _read(response: HTTPResponse) -> bytes:
    status = response.status
    if 300 <= status < 400:
        raise CallFailed(f"It answered {status}, and redirects are not followed.", status=status)
    if not 200 <= status < 300:
        retryable = status in _WORTH_RETRYING
        wait = _seconds_until(response.getheader("Retry-After", "").strip())
        said = response.read(_SAID_BYTES).decode(errors="replace")
        raise CallFailed(
            f"It answered {status}.",
            retryable=retryable,
            status=status,
            retry_after=wait,
            said=said,
        )
    reply = response.read(limits.REPLY_BYTES + 1)
    if len(reply) > limits.REPLY_BYTES:
        raise CallFailed(f"Its reply is over {limits.REPLY_BYTES // limits.MIB} MiB.")
    if response.length:
        raise CallFailed("Its reply was cut short.", retryable=True)
    return reply


def _seconds_until(retry_after: str) -> float:
    """The header holds seconds or a date."""
    if retry_after.isdecimal():
        return float(retry_after)
    return max((parse_http_date_safe(retry_after) or 0) - time.time(), 0)


def _cut(handle: socket.socket) -> None:
    with suppress(OSError):
        handle.shutdown(socket.SHUT_RDWR)


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()
