"""A TCP proxy on loopback, which fails in the ways that a network and a load balancer do."""

import socket
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit

from tests.support.loopback import free_port

_PAGE = b"HTTP/1.1 %s Away\r\nContent-Length: 9\r\nConnection: close\r\n\r\n<h1></h1>"


class Proxy:
    """Its modes are pass, refuse, stall, lose (the answer), drip, and a status such as 503."""

    def __init__(self, upstream):
        self.upstream = ("127.0.0.1", urlsplit(upstream).port)
        self.address = ("127.0.0.1", free_port())
        self.url = f"http://127.0.0.1:{self.address[1]}"
        self.listener, self.sockets = None, []
        self.switch("pass")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.switch("refuse")

    def switch(self, mode, only=b""):
        """It cuts the connections that it has. Requests that do not start with ``only`` pass."""
        #: How each request that met this mode began.
        self.met = []
        self.mode, self.only = mode, only
        ending, self.sockets = self.sockets, []
        if mode == "refuse" and self.listener:
            ending.append(self.listener)
            self.listener = None
        for each in ending:
            _cut(each)
        if mode != "refuse" and not self.listener:
            self.listener = socket.create_server(self.address)
            _spawn(self._accept, self.listener)

    def _accept(self, listener):
        while True:
            caller = listener.accept()[0]
            caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.sockets.append(caller)
            _spawn(self._serve, caller)

    def _serve(self, caller):
        server, state = None, {"mode": "pass"}
        try:
            while data := caller.recv(65536):
                if data.startswith((b"GET /", b"POST /")):
                    state["mode"] = self.mode if data.startswith(self.only) else "pass"
                    if data.startswith(self.only):
                        self.met.append(data)
                    if state["mode"].isdigit():
                        caller.sendall(_PAGE % state["mode"].encode())
                if state["mode"] == "refuse":
                    return
                if state["mode"] in ("pass", "lose", "drip"):
                    if server is None:
                        server = socket.create_connection(self.upstream)
                        server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                        _spawn(self._answer, server, caller, state)
                    server.sendall(data)
        finally:
            _cut(caller, server)

    def _answer(self, server, caller, state):
        try:
            while (data := server.recv(65536)) and state["mode"] != "lose":
                while data and state["mode"] == "drip":
                    caller.sendall(data[:1])
                    data = data[1:]
                    time.sleep(0.05)
                caller.sendall(data)
        finally:
            _cut(caller, server)


def _spawn(work, *arguments):
    def quietly():
        with suppress(OSError):
            work(*arguments)

    threading.Thread(target=quietly, daemon=True).start()


def _cut(*sockets):
    for each in filter(None, sockets):
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
        each.close()
