"""A way to the tests' Redis that a test can cut, as if Redis had gone down."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from tests.support.installation import REDIS_URL

REDIS = urlsplit(REDIS_URL)


class _Forward(socketserver.BaseRequestHandler):
    def handle(self):
        address = (REDIS.hostname, REDIS.port or 6379)
        with suppress(OSError), socket.create_connection(address) as redis:
            other = {self.request: redis, redis: self.request}
            while not self.server.is_cut:
                for ready in select.select(list(other), [], [], 0.05)[0]:
                    data = ready.recv(65536)
                    if not data or self.server.is_cut:
                        return
                    other[ready].sendall(data)


@contextmanager
def relay_to_redis():
    """Gives an object with a ``url``, and an ``is_cut`` to set."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Forward) as relay:
        credentials, at, _ = REDIS.netloc.rpartition("@")
        location = f"{credentials}{at}127.0.0.1:{relay.server_address[1]}"
        relay.url, relay.is_cut = REDIS._replace(netloc=location).geturl(), False
        threading.Thread(target=relay.serve_forever).start()
        try:
            yield relay
        finally:
            relay.is_cut = True
            relay.shutdown()
