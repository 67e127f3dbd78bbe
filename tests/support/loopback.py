"""Ports and stand-in servers on loopback."""

import json
import secrets
import socket
import ssl
import threading
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

_handed_out: set[int] = set()


def free_port() -> int:
    """Below those that the system hands out, so that nothing takes it before or between uses."""
    while True:
        port = 20_000 + secrets.randbelow(12_000)
        if port not in _handed_out:
            _handed_out.add(port)
            with suppress(OSError), socket.create_server(("127.0.0.1", port)):
                return port


class Call(BaseHTTPRequestHandler):
    """One POST."""

    server: "StandIn"

    @property
    def body(self) -> Any:
        return json.loads(self.raw)

    def reply(self, status: int, content: bytes = b"", **headers: str) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def do_POST(self) -> None:
        self.raw = self.rfile.read(int(self.headers["Content-Length"]))
        if len(self.raw) < int(self.headers["Content-Length"]):
            return  # Its sender was killed.
        self.server.calls.append(self)
        with suppress(OSError):
            answer = self.server.answer(self)
            if isinstance(answer, int):
                self.reply(answer)
            elif answer is not None:
                self.reply(200, json.dumps(answer).encode())

    def log_message(self, *_: Any) -> None:
        pass


class StandIn(ThreadingHTTPServer):
    """Use it in a ``with``. ``answer`` gives JSON, a status, or None if it has replied itself."""

    def __init__(self, answer: Callable[[Call], Any], tls: ssl.SSLContext | None = None) -> None:
        super().__init__(("127.0.0.1", 0), Call)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.answer = answer
        self.calls: list[Call] = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()
