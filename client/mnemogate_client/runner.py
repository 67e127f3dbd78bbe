"""Serving as a replay runner, which answers an input from a copy of memory."""

import json
import logging
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Required, TypedDict

from mnemogate_client.webhooks import BadSignature, signing_key, verify

logger = logging.getLogger(__name__)

MOST_BYTES = 16 * 1024 * 1024


class Trial(TypedDict):
    agent: str
    input: str
    system: str
    data: str
    documents: list[dict[str, Any]]
    records: list[dict[str, Any]]


class Answer(TypedDict, total=False):
    output: Required[str]
    #: Each has ``text`` and perhaps ``key``. They are graded, and never applied.
    writes: list[dict[str, str]]
    passed: bool
    violations: list[str]


def make_server(
    answer: Callable[[Trial], Answer | str], secret: str, host: str = "127.0.0.1", port: int = 8100
) -> ThreadingHTTPServer:
    """Call ``serve_forever()`` on it. ``answer`` gets signed calls only, several at a time."""
    signing_key(secret)

    class Handler(BaseHTTPRequestHandler):
        timeout = 30

        def do_POST(self) -> None:
            length = self.headers.get("Content-Length", "")
            if not length.isdecimal() or float(length) > MOST_BYTES:
                self.send_error(413 if length.isdecimal() else 411)
                return
            try:
                given = answer(verify(secret, self.headers, self.rfile.read(int(length))))
                reply = json.dumps({"output": given} if isinstance(given, str) else given).encode()
            except BadSignature:
                self.send_error(401)
            except Exception:
                logger.exception("The trial could not be answered.")
                self.send_error(500)
            else:
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(reply)))
                self.end_headers()
                self.wfile.write(reply)

    return ThreadingHTTPServer((host, port), Handler)
