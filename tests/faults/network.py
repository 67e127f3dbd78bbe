"""A TCP proxy on loopback, between Mnemogate and one of the harness's own servers."""

import select
import socket
import socketserver
import threading
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit


class _Forward(socketserver.BaseRequestHandler):
    server: "Proxy"

    def handle(self) -> None:
        proxy, era = self.server, self.server.era
        with suppress(OSError), socket.create_connection(proxy.target) as far:
            other = {self.request: far, far: self.request}
            for each in other:
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            while True:
                for ready in select.select(list(other), [], [])[0]:
                    data = ready.recv(65536)
                    proxy.flowing.wait()
                    if era != proxy.era:
                        # Nothing arrives any more, not even the news that the server hung up.
                        while self.request.recv(65536):
                            pass
                        return
                    if not data:
                        return
                    other[ready].sendall(data)


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, url: str, cleanup: ExitStack) -> None:
        super().__init__(("127.0.0.1", 0), _Forward)
        parts = urlsplit(url)
        self.target = ("127.0.0.1", parts.port or 0)
        self.url = url.replace(f"1:{parts.port}", f"1:{self.server_address[1]}")
        self.era, self.flowing = 0, threading.Event()
        self.flowing.set()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        for step in (self.server_close, self.shutdown, self.flowing.set):
            cleanup.callback(step)

    def stall(self) -> None:
        self.flowing.clear()

    def resume(self, *, losing: bool) -> None:
        """With ``losing``, as after a failover, only new connections work. No other is closed."""
        self.era += losing
        self.flowing.set()
