import threading
from http.server import ThreadingHTTPServer
from ipaddress import ip_network

import pytest

from memory.web import outbound
from tests.evaluation.support import Handler


@pytest.fixture
def serve(settings, monkeypatch):
    """Starts servers on loopback, which the operator has allowed."""
    settings.PRIVATE_ENDPOINTS = [ip_network("127.0.0.1")]
    monkeypatch.setattr(outbound, "FIRST_PAUSE_SECONDS", 0.001)
    servers = []

    def start(answer, tls=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.answer, server.calls = answer, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
